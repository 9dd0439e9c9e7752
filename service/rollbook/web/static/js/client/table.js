// A campaign as one seat sees it, kept up to date.

import { path } from "../address.js";
import { say } from "../language.js";
import { forThisTab } from "../storage.js";
import { ask, askAll, open, pause } from "./api.js";
import { Receipts } from "./receipts.js";
import { allSeats, saveSeat } from "./seats.js";
import { follow } from "./stream.js";
import { systemNamed } from "./system.js";
import { Writer } from "./writer.js";

const PAGE = 40;
const MOST_SHOWN = 1000;
const RETRY = 2000;
// They change how earlier entries read.
const LOOK_BACK = ["contest", "withdraw", "ruling", "retract", "correct", "reveal"];

export class Table {
  log = []; // newest first
  connection = "connecting";
  dialog = null;
  failure = null; // the last reply that failed a check
  onChange = () => {};
  #room = 5 * PAGE;
  #writer;
  #refreshing = null;
  #isDirty = false;
  #isLogStale = false;
  #isWatched = false;

  static async open(seat) {
    const table = new Table(seat);
    await table.#load();
    return table;
  }

  constructor(seat) {
    this.seat = seat;
    this.route = `campaigns/${seat.campaign}`;
    this.receipts = new Receipts(seat.campaign);
  }

  async #load() {
    await this.receipts.load();
    // The log comes first and the feed starts from it, so no entry falls between the two.
    const [me, page] = await Promise.all([
      this.get("me"),
      this.get("entries", { order: "desc", limit: PAGE }),
    ]);
    this.me = me;
    this.log = page.items;
    await this.#readState();
    this.system = await systemNamed(this.campaign.system);
    this.#writer = new Writer(this, me.seal);
    const { campaign, member } = this.seat;
    const key = allSeats().find((each) => each.campaign === campaign && each.key)?.key;
    const about = { title: this.campaign.name, name: me.name, role: me.role };
    this.seat = saveSeat({
      campaign,
      member,
      ...about,
      key: this.seat.key ?? key ?? this.campaign.public_key,
    });
    this.wasShorter = this.campaign.seq < this.receipts.newest && this.receipts.newest;
  }

  /** Follow the campaign until the function returned is called. */
  watch(onChange) {
    this.onChange = onChange;
    this.#isWatched = true;
    const stop = follow(`${this.route}/stream`, this.seat.token, this.log[0].seq, {
      onEntries: (entries) => this.#receive(entries),
      onState: (connection) => {
        if (connection === "live" && this.connection === "lost") this.#refresh();
        this.set({ connection });
      },
    });
    return () => {
      this.#isWatched = false;
      stop();
    };
  }

  set(changes) {
    Object.assign(this, changes);
    this.onChange();
  }

  /** Of the next rolls. It outlasts a reload, so that a secret roll never turns public unasked. */
  get visibility() {
    return forThisTab.get(`visibility.${this.seat.member}`) ?? undefined;
  }

  set visibility(chosen) {
    forThisTab.set(`visibility.${this.seat.member}`, chosen ?? null);
  }

  // Who is who

  get isGm() {
    return this.me.role === "gm";
  }

  get plays() {
    return this.isGm || this.me.role === "player";
  }

  get keyChanged() {
    return this.campaign.public_key !== this.seat.key;
  }

  may = (type) => (this.system.command(type).who === "gm" ? this.isGm : this.plays);
  actsFor = (sheet) => this.isGm || (this.plays && sheet?.owner === this.me.id);
  sheet = (id) => this.sheets.find((sheet) => sheet.id === id);
  link = (...steps) => path("c", this.seat.campaign, ...steps);

  characterName(id) {
    return (
      this.sheet(id)?.name ?? (Object.hasOwn(this.campaign.cast, id) ? this.campaign.cast[id] : id)
    );
  }

  memberName(id) {
    const { members, former_members } = this.campaign;
    return (
      [...members, ...former_members].find((each) => each.id === id)?.name ?? this.system.word(id)
    );
  }

  // Reading

  get = (route, query) => ask(`${this.route}/${route}`, { token: this.seat.token, query });
  all = (route, query) => askAll(`${this.route}/${route}`, { token: this.seat.token, query });
  file = (route, query) => open(`${this.route}/${route}`, { token: this.seat.token, query });
  preview = (route, body) => ask(`${this.route}/${route}`, { token: this.seat.token, body });

  async showEarlier() {
    const page = await this.get("entries", {
      order: "desc",
      limit: PAGE,
      after: this.log.at(-1).seq,
    });
    this.#room = Math.max(this.#room, this.log.length + PAGE);
    this.#show(page.items);
  }

  async #readState() {
    const known = this.log[0].seq;
    const [campaign, sheets, offers, calls, disputes, waiting] = await Promise.all([
      ask(this.route, { token: this.seat.token }),
      this.all("characters", { archived: true }),
      this.plays ? this.all("offers") : [],
      this.all("calls", { status: "open" }),
      this.all("disputes", { status: "open" }),
      this.isGm ? this.all("waiting") : [],
    ]);
    // A backup was restored under us: the log on screen is no longer the ledger's.
    if (campaign.seq < known && this.#isWatched) location.reload();
    this.set({ campaign, sheets, offers, calls, disputes, waiting });
  }

  #receive(entries) {
    for (const entry of entries) this.#writer.noteSeal(entry);
    const news = entries.filter((entry) => !this.log.some((each) => each.seq === entry.seq));
    if (!news.length) return this.#refreshing;
    this.#isLogStale ||= news.some((entry) => LOOK_BACK.includes(entry.command?.type));
    this.#show(news);
    return this.#refresh();
  }

  #show(entries) {
    const bySeq = new Map([...this.log, ...entries].map((entry) => [entry.seq, entry]));
    this.set({ log: [...bySeq.values()].sort((a, b) => b.seq - a.seq).slice(0, this.#room) });
  }

  /** However many entries arrive meanwhile, one reading runs and one more follows it. */
  #refresh() {
    this.#isDirty = true;
    this.#refreshing ??= this.#catchUp().finally(() => (this.#refreshing = null));
    return this.#refreshing;
  }

  async #catchUp() {
    while (this.#isDirty && this.#isWatched) {
      const withLog = this.#isLogStale;
      this.#isDirty = this.#isLogStale = false;
      try {
        await this.#readState();
        if (withLog) await this.#readLogAgain();
      } catch (error) {
        this.#isLogStale ||= withLog;
        if (error.isShutOut) this.set({ connection: "shut_out" });
        else if (this.connection !== "lost") setTimeout(() => this.#refresh(), RETRY);
        return;
      }
    }
  }

  async #readLogAgain() {
    const query = {
      order: "desc",
      after: this.log[0].seq + 1,
      limit: Math.min(this.log.length, MOST_SHOWN),
    };
    const { items } = await this.get("entries", query);
    this.log = this.log.filter((entry) => entry.seq >= items.at(-1).seq);
    this.#show(items);
  }

  // Writing

  /** Open a command's form. `given` is filled in, and `fixed` is not asked. */
  ask = (type, fixed = {}, given = {}) => this.set({ dialog: { type, fixed, given } });

  async send(command, attempt) {
    const reply = await this.#checked(() => this.#writer.command(command, attempt));
    // The control stays busy until the sheets follow, unless a busy table keeps them moving.
    await Promise.race([this.#receive([reply]), pause(RETRY)]);
    return reply;
  }

  write(route, method, body, attempt) {
    return this.#checked(() => this.#writer.other(route, method, body, attempt));
  }

  async #checked(write) {
    if (this.keyChanged) {
      throw new Error(
        say(
          "Accept the campaign’s new signing key first.",
          "Acceptez d’abord la nouvelle clé de signature de la campagne.",
        ),
      );
    }
    const { reply, checks } = await write();
    this.set(checks.failed ? { failure: { seq: reply.seq, check: checks.failed } } : {});
    return reply;
  }

  acceptKey() {
    this.set({ seat: saveSeat({ ...this.seat, key: this.campaign.public_key }) });
  }
}
