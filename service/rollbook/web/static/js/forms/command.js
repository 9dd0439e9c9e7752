// Any command's form, and the list that leads to every one.

import { html, useState } from "../../vendor/preact.js";
import { useScene } from "../hooks.js";
import { numbered, say } from "../language.js";
import { Ask, Dialog } from "../parts/controls.js";
import { Form } from "./form.js";
import { CommandFields, formFor } from "./layout.js";
import { Preview } from "./previews.js";
import { without } from "./schema.js";

/** An entry's command, as the start of its correction. */
export const toCorrect = (entry) => without(entry.command, "nonce", "seal", "faces");

export function CommandForm({ type, fixed = {}, given = {}, onDone }) {
  const scene = useScene();
  const { table, system } = scene;
  const kind = system.command(type);
  const [formOf] = useState(() => formFor(type, scene, fixed));
  const [value, setValue] = useState(() => ({
    ...(kind.is_roll && table.visibility && { visibility: table.visibility }),
    ...formOf({}).start,
    ...given,
    ...fixed,
    type,
  }));
  const [isSent, setSent] = useState(false);
  const form = formOf(value);
  const command = form.finish(value);
  const send = async (attempt) => {
    setSent(true);
    try {
      await table.send(command, attempt);
    } catch (error) {
      setSent(false);
      throw error;
    }
    onDone?.();
  };
  const verb = kind.is_roll
    ? say("Roll", "Lancer")
    : form.start || form.hint
      ? say("Save", "Enregistrer")
      : kind.label;
  return html`
    <${Form} label=${verb} work=${send}>
      ${form.hint && html`<p class="muted">${form.hint}</p>`}
      <${CommandFields} form=${form} value=${value} onChange=${setValue} />
      <${Preview} command=${command} isSent=${isSent} />
    <//>
  `;
}

/** The dialog that the table has open: a command's form, or with no type the list of commands. */
export function CommandDialog() {
  const { table, system } = useScene();
  const { dialog } = table;
  if (!dialog) return null;
  const { type, fixed } = dialog;
  const close = () => table.dialog === dialog && table.set({ dialog: null });
  const title = [
    type ? system.command(type).label : say("All commands", "Commandes"),
    fixed.character && table.characterName(fixed.character),
    fixed.stat && system.label(fixed.stat),
    ...[fixed.entry, fixed.roll, fixed.dispute].filter(Boolean).map(numbered),
  ]
    .filter(Boolean)
    .join(" · ");
  const call = table.calls.find((each) => each.seq === fixed.call);
  return html`
    <${Dialog} key=${JSON.stringify([type, fixed])} title=${title} onClose=${close}>
      ${call && html`<p class="lead">${call.text}</p>`}
      ${
        !type
          ? html`<${CommandList} fixed=${fixed} />`
          : type === "update_character" && !fixed.character
            ? html`<${SheetList} />`
            : html`<${CommandForm} ...${dialog} onDone=${close} />`
      }
    <//>
  `;
}

function CommandList({ fixed }) {
  const { table, system } = useScene();
  const has = (kind, field) => field in kind.schema.properties;
  const offered = system.commands.filter(
    (kind) => table.may(kind.type) && Object.keys(fixed).every((field) => has(kind, field)),
  );
  const groupOf = (kind) => {
    if (!kind.is_core) return system.title;
    if (["entry", "dispute", "roll", "call"].some((field) => has(kind, field)))
      return say("On an earlier entry", "Sur une entrée passée");
    if (/combat|turn/.test(kind.type)) return say("Combat", "Combat");
    if (has(kind, "character") || has(kind, "stats")) return say("Characters", "Personnages");
    return say("The table", "La table");
  };
  const groups = new Set(
    [...offered].sort((one, other) => one.is_core - other.is_core).map(groupOf),
  );
  return [...groups].map(
    (group) => html`
      <h3>${group}</h3>
      <div class="row choices">
        ${offered
          .filter((kind) => groupOf(kind) === group)
          .map((kind) => html`<${Ask} type=${kind.type} fixed=${fixed} />`)}
      </div>
    `,
  );
}

function SheetList() {
  const { table } = useScene();
  return html`
    <div class="row choices">
      ${table.sheets.map(
        (sheet) => html`
          <${Ask} type="update_character" fixed=${{ character: sheet.id }}>${sheet.name}<//>
        `,
      )}
      <${Ask} type="create_character" class="quiet" />
    </div>
  `;
}
