// One member's writes: in turn, each with its key, a roll with its nonce and seal, and all checked.

import { ask, insist, randomHex } from "./api.js";
import { canonical, checkReply } from "./proofs.js";

const MOST_STALE_SEALS = 3;

export class Writer {
  #table;
  #seal;
  #sealedAt = 0;
  #queue = Promise.resolve();

  constructor(table, seal) {
    this.#table = table;
    this.#seal = seal;
  }

  /** Each header that renews our seal tells us the next one, before we pick a nonce. */
  noteSeal({ proof }) {
    const seal = proof?.header?.seals?.[this.#table.seat.member];
    if (seal && proof.header.seq > this.#sealedAt)
      [this.#seal, this.#sealedAt] = [seal, proof.header.seq];
  }

  command(command, attempt) {
    const { system, route, seat } = this.#table;
    const isSealed = system.command(command.type).draws_dice && !command.faces;
    const dress = () => (isSealed ? { ...command, nonce: randomHex(), seal: this.#seal } : command);
    return this.#inTurn(async () => {
      for (let tries = 1; ; tries++) {
        try {
          return await this.#write("commands", "POST", command, dress, attempt);
        } catch (error) {
          if (error.code !== "stale_seal" || tries === MOST_STALE_SEALS) throw error;
          // The server has seen that nonce, so the next try takes a new one.
          this.#seal = (await ask(`${route}/me`, { token: seat.token })).seal;
        }
      }
    });
  }

  /** A write that is not a command, such as an invitation. */
  other(path, method, body, attempt) {
    return this.#inTurn(() => this.#write(path, method, body, () => body, attempt));
  }

  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #write(path, method, wanted, dress, attempt) {
    const { route, seat, receipts } = this.#table;
    const asked = canonical([path, method, wanted ?? null]);
    if (attempt.asked !== asked) Object.assign(attempt, { asked, key: randomHex(), body: dress() });
    const { key, body } = attempt;
    let reply;
    try {
      reply = await insist(`${route}/${path}`, key, {
        token: seat.token,
        method,
        body,
        query: { proof: true },
      });
    } catch (error) {
      if (!error.isSilence) attempt.asked = null;
      throw error;
    }
    attempt.asked = null;
    const checks = checkReply(reply, path === "commands" ? body : null, seat);
    this.noteSeal(reply);
    await receipts.keep(reply, checks);
    return { reply, checks };
  }
}
