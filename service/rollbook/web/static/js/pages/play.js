// The table on one screen: the clock and the turn, what waits, the log and the sheets.

import { html, useState } from "../../vendor/preact.js";
import { Form } from "../forms/form.js";
import { Choice } from "../forms/inputs.js";
import { useScene } from "../hooks.js";
import { numbered, say } from "../language.js";
import { Action, Ask } from "../parts/controls.js";
import { Entry, Offers, textOf } from "../parts/entry.js";
import { Icon } from "../parts/icons.js";
import { Sheet } from "../parts/sheet.js";
import { StatRoll } from "../parts/stat-roll.js";
import { Strip } from "../parts/strip.js";
import { Waiting } from "../parts/waiting.js";

const OPEN_SHEETS = 4;

export function Play() {
  const { table } = useScene();
  const [pane, setPane] = useState("log"); // on a phone, where only one fits
  const panes = { log: say("Log", "Journal"), sheets: say("Sheets", "Fiches") };
  return html`
    <div class="page play showing-${pane}">
      <${Strip} />
      <${Waiting} />
      <div class="switch">
        ${Object.entries(panes).map(
          ([name, label]) => html`
            <button aria-pressed=${name === pane} onClick=${() => setPane(name)}>${label}</button>
          `,
        )}
      </div>
      <section class="log-pane stack" aria-label=${panes.log} tabindex="-1">
        <h2 class="unseen">${panes.log}</h2>
        ${table.plays && html`<${DiceBar} />`}
        <${Log} />
      </section>
      <section class="sheets-pane stack" aria-label=${panes.sheets} tabindex="-1">
        <h2 class="unseen">${panes.sheets}</h2>
        <${Sheets} />
        <div class="latest" tabindex="-1">
          <p>${numbered(table.log[0].seq)} · ${textOf(table.log[0])}</p>
          <${Offers} seq=${table.log[0].command?.roll ?? table.log[0].seq} />
        </div>
      </section>
    </div>
  `;
}

function DiceBar() {
  const { table, system } = useScene();
  const [expression, setExpression] = useState("");
  const { visibility } = table;
  const roll = (attempt) => table.send({ type: "roll", expression, visibility }, attempt);
  const audiences = ["public", "secret", "blind"].map((each) => [each, system.label(each)]);
  return html`
    <div class="card dice-bar">
      <${Form} class="row" label=${say("Roll", "Lancer")} work=${roll}>
        <div class="field grows">
          <label for="formula">${system.label("expression")}</label>
          <input
            id="formula"
            name="expression"
            required
            placeholder="2d6 + 3"
            autocomplete="off"
            autocapitalize="off"
            value=${expression}
            onInput=${({ target }) => setExpression(target.value)}
          />
        </div>
        <${Choice}
          label=${say("My rolls", "Mes jets")}
          options=${audiences}
          schema=${{ default: "public" }}
          value=${visibility}
          onChange=${(chosen) => table.set({ visibility: chosen === "public" ? undefined : chosen })}
        />
      <//>
      <div class="row tools">
        <${Ask} class="small" type="call" />
        <${Ask} class="small" type="note" />
        <button class="small" aria-haspopup="dialog" onClick=${() => table.ask(null)}>
          ${say("All commands", "Commandes")}
        </button>
        <${Ask} class="small" type="create_character" />
      </div>
    </div>
  `;
}

function Log() {
  const { table } = useScene();
  return html`
    <ol class="log card" reversed>
      ${table.log.map(
        (entry) => html`
          <li key=${entry.seq}>
            <${Entry} entry=${entry}><${Offers} seq=${entry.seq} /><//>
          </li>
        `,
      )}
    </ol>
    ${
      table.log.at(-1).seq > 1 &&
      html`
        <div class="row">
          <${Action} work=${() => table.showEarlier()}>
            ${say("Earlier entries", "Entrées précédentes")}
          <//>
        </div>
      `
    }
  `;
}

function Sheets() {
  const { table } = useScene();
  const { me, campaign } = table;
  const rank = (sheet) => (sheet.owner === me.id ? 0 : sheet.owner ? 1 : 2);
  const sheets = table.sheets
    .filter((sheet) => !sheet.archived)
    .sort((one, other) => rank(one) - rank(other));
  const lacksOne = table.isGm ? !sheets.length : table.plays && !sheets.some(table.actsFor);
  return html`
    ${(lacksOne || !sheets.length) && html`<${FirstSteps} />`}
    <div class="sheets">
      ${sheets.map((sheet, at) => {
        const isMine = table.actsFor(sheet);
        const isTurn = campaign.combat?.turn === sheet.id;
        return html`
          <${Sheet}
            key=${sheet.id}
            sheet=${sheet}
            isTurn=${isTurn}
            Tile=${isMine ? StatRoll : undefined}
            startsOpen=${isMine && at < OPEN_SHEETS}
          >
            ${isMine && html`<${SheetActions} sheet=${sheet} />`}
          <//>
        `;
      })}
    </div>
  `;
}

function FirstSteps() {
  const { table } = useScene();
  const text = table.isGm
    ? say(
        "The table is set. Invite your players, and make the first characters.",
        "La table est prête. Invitez vos joueurs, et créez les premiers personnages.",
      )
    : table.plays
      ? say(
          "You have no character yet. Make one, or wait for the GM to give you one.",
          "Vous n’avez pas encore de personnage. Créez-en un, ou attendez que le MJ vous en confie un.",
        )
      : say("There are no characters yet.", "Il n’y a pas encore de personnage.");
  return html`
    <div class="empty stack">
      <p>${text}</p>
      <div class="row">
        <${Ask} class="primary" type="create_character">
          <${Icon} name="plus" />
          ${say("Make a character", "Créer un personnage")}
        <//>
        ${
          table.isGm &&
          html`
            <a class="button" href=${table.link("members")}>
              ${say("Invite players", "Inviter des joueurs")}
            </a>
          `
        }
      </div>
    </div>
  `;
}

function SheetActions({ sheet }) {
  const { table, system } = useScene();
  const fixed = { character: sheet.id };
  const rolls = system.commands.filter(
    (kind) => kind.is_roll && "character" in kind.schema.properties && !kind.is_core,
  );
  const types = [
    ...(rolls.length ? rolls.map((kind) => kind.type) : ["roll"]),
    ...(table.isGm ? ["wound", "heal", "update_character"] : ["spend"]),
  ];
  return html`
    <div class="row actions">
      ${types.map((type) => html`<${Ask} key=${type} class="small" type=${type} fixed=${fixed} />`)}
      <button class="small" aria-haspopup="dialog" onClick=${() => table.ask(null, fixed)}>
        ${say("More…", "Plus…")}
      </button>
    </div>
  `;
}
