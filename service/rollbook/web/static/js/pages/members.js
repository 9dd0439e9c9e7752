// Who sits at the table, how others join it, and what a member may take away.

import { html, useState } from "../../vendor/preact.js";
import { fullLink } from "../address.js";
import { forgetSeat } from "../client/seats.js";
import { Form } from "../forms/form.js";
import { Choice, Typed } from "../forms/inputs.js";
import { useScene } from "../hooks.js";
import { figure, say } from "../language.js";
import { Card } from "../parts/audit.js";
import { Ask, Confirmed, Copyable, Download } from "../parts/controls.js";

export function Members() {
  const { table } = useScene();
  const [issued, setIssued] = useState([]); // shown until this page is left, and never stored
  const onIssued = (reply, name) => setIssued((others) => [{ ...reply, name }, ...others.filter((each) => each.id !== reply.id)]);
  return html`
    <div class="page stack">
      <h2>${say("Members", "Membres")}</h2>
      <div class="columns">
        <div class="stack">
          ${table.isGm && html`
            <${Card} title=${say("Invite someone", "Inviter quelqu’un")}><${Invite} onIssued=${onIssued} /><//>`}
          ${issued.length > 0 && html`<${Issued} issued=${issued} />`}
          <${Card} title=${say("At the table", "Autour de la table")}>
            <ul class="members">
              ${table.campaign.members.map((member) => html`<${Member} key=${member.id} member=${member} onIssued=${onIssued} />`)}
            </ul>
          <//>
        </div>
        <div class="stack"><${Records} /><${Rules} /><${Seat} /></div>
      </div>
    </div>`;
}

function Invite({ onIssued }) {
  const { table, system } = useScene();
  const [name, setName] = useState();
  const [role, setRole] = useState("player");
  const [count, setCount] = useState(0);
  async function invite(attempt) {
    // A bot has no browser to join from, so it gets its token at once.
    onIssued(await table.write(role === "bot" ? "members" : "invitations", "POST", { name, role }, attempt), name);
    setCount(count + 1);
  }
  const roles = ["player", "spectator", "gm", "bot"].map((each) => [each, system.label(each)]);
  return html`
    <${Form} label=${say("Invite", "Inviter")} work=${invite} tabindex="-1">
      <div class="fields two">
        <${Typed} key=${count} path="name" label=${system.label("name")} schema=${{ shape: "text" }} required onChange=${setName} />
        <${Choice} label=${say("Role", "Rôle")} options=${roles} schema=${{ default: "player" }} value=${role} onChange=${setRole} />
      </div>
    <//>`;
}

function Issued({ issued }) {
  const { campaign } = useScene().table.seat;
  return html`
    <${Card} title=${say("To send in private", "À envoyer en privé")}>
      <p class="muted" role="status">
        ${say("A link works once, and is shown only now.", "Un lien ne sert qu’une fois, et ne s’affiche que maintenant.")}
      </p>
      ${issued.map(({ id, name, invitation, token }) => invitation
        ? html`<${Copyable} key=${id} label=${say("Link for {name}", "Lien pour {name}", { name })} text=${fullLink("join", campaign, invitation)} />`
        : html`<${Copyable} key=${id} label=${say("Token for {name}", "Jeton pour {name}", { name })} text=${token} />`)}
    <//>`;
}

function Member({ member: { id, name, role, invited }, onIssued }) {
  const { table, system } = useScene();
  const isMe = id === table.me.id;
  const renew = async (attempt) =>
    onIssued(await table.write(`members/${id}/${role === "bot" ? "token" : "invitation"}`, "POST", undefined, attempt), name);
  return html`
    <li class="row">
      <span class="row grows">
        <b>${name}</b><span class="muted">${system.word(role)}</span>
        ${isMe && html`<span class="tag">${say("You", "Vous")}</span>`}
        ${invited && html`<span class="tag warn">${say("Invited", "Invitation en attente")}</span>`}
      </span>
      ${table.isGm && !isMe && html`
        <${Confirmed} label=${role === "bot" ? say("New token", "Nouveau jeton") : say("New link", "Nouveau lien")} work=${renew}
          warning=${say("The link or token that {name} has will stop working.", "Le lien ou le jeton que détient {name} cessera de fonctionner.", { name })} />
        <${Confirmed} label=${say("Remove", "Retirer")} work=${(attempt) => table.write(`members/${id}`, "DELETE", undefined, attempt)}
          warning=${say("{name} will leave the table. Their entries and characters stay.", "{name} quittera la table. Ses entrées et ses personnages resteront.", { name })} />`}
    </li>`;
}

function Records() {
  const { table } = useScene();
  const { receipts } = table;
  const count = receipts.signed.length;
  const receiptsFile = async () => {
    await receipts.load();
    return receipts.signed.map((receipt) => `${receipt}\n`).join("");
  };
  return html`
    <${Card} title=${say("Receipts and exports", "Reçus et exports")}>
      <p>
        ${say(
          "The server signs a receipt for all that you send. With yours and the ledger, you can check that history was not rewritten:",
          "Le serveur signe un reçu pour chacun de vos envois. Avec les vôtres et le registre, vous pouvez vérifier que l’histoire n’a pas été réécrite :",
        )}
      </p>
      <p><code>rollbook verify ledger.jsonl --receipt receipts.txt</code></p>
      ${!receipts.areSaved && html`
        <p class="alarm warn">
          ${say("This browser cannot store receipts: download them before you leave.", "Ce navigateur ne peut pas conserver les reçus : téléchargez-les avant de partir.")}
        </p>`}
      <div class="row">
        ${count > 0 && html`
          <${Download} name="receipts.txt" content=${receiptsFile}>${say("My receipts ({count})", "Mes reçus ({count})", { count: figure(count) })}<//>`}
        <${Download} name="ledger.jsonl" content=${() => table.file("export")}>${say("The ledger", "Le registre")}<//>
        <${Download} name="rolls.csv" content=${() => table.file("rolls.csv")}>${say("The rolls (CSV)", "Les jets (CSV)")}<//>
      </div>
      <p class="muted">${say("Pinned signing key", "Clé de signature retenue")}<br /><code>${table.seat.key}</code></p>
    <//>`;
}

function Rules() {
  const { table, system } = useScene();
  const told = (value, name) => {
    if (typeof value === "boolean") return system.word(value ? "yes" : "no");
    if (Array.isArray(value)) return value.map((each) => told(each, name)).join(" · ") || "—";
    if (typeof value !== "object") return system.word(value, name);
    return Object.entries(value ?? {}).map(([key, each]) => `${system.word(key)} ${told(each, key)}`).join(", ");
  };
  return html`
    <${Card} title=${say("House rules", "Règles de la table")}>
      <table>
        ${Object.entries(table.campaign.options).map(([name, value]) => html`
          <tr><th scope="row">${system.label(name)}</th><td class="end">${told(value, name)}</td></tr>`)}
      </table>
      ${table.isGm && html`<div class="row"><${Ask} type="set_options">${say("Change the options", "Modifier les options")}<//></div>`}
    <//>`;
}

function Seat() {
  const { seat } = useScene().table;
  const [isShown, setShown] = useState(false);
  const leave = () => {
    forgetSeat(seat);
    location.assign("#/");
  };
  return html`
    <${Card} title=${say("Your seat", "Votre place")}>
      <p>
        ${say(
          "Your token is kept in this browser alone. Your own link opens this seat on another device: whoever has it can play as you.",
          "Votre jeton n’est conservé que dans ce navigateur. Votre lien personnel ouvre cette place sur un autre appareil : qui le détient peut jouer en votre nom.",
        )}
      </p>
      ${isShown && html`<${Copyable} label=${say("Your own link", "Votre lien personnel")} text=${fullLink("open", seat.campaign, seat.token)} />`}
      <div class="row">
        <button class="small" onClick=${() => setShown(!isShown)}>
          ${isShown ? say("Hide my link", "Masquer mon lien") : say("Show my link", "Afficher mon lien")}
        </button>
        <${Confirmed} label=${say("Forget this seat", "Oublier cette place")} work=${leave}
          warning=${say("To come back, you will need your own link or a new invitation.", "Pour revenir, il vous faudra votre lien personnel ou une nouvelle invitation.")} />
      </div>
    <//>`;
}
