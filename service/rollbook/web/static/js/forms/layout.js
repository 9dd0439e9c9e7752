// Which of a command's fields a form shows, and in what order.

import { html } from "../../vendor/preact.js";
import { useScene } from "../hooks.js";
import { Fields } from "./fields.js";
import { Choice, Typed } from "./inputs.js";
import { changes, fieldsOf, shaped, without } from "./schema.js";
import { editSheetForm, newSheetForm, sections } from "./sheet.js";

const NEVER_ASKED = ["type", "nonce", "seal"];
const LAST = ["visibility", "faces", "note"];
// Required fields come at 1, and the others at 2.
const PLACES = new Map(Object.entries({ character: 0, command: 3, thrower: 4, reason: 4 }));
const OF_THE_SHEET = ["skill", "weapon", "pool"];

/**
 * A function from a form's value to `{schema, names, folded, start?, hint?, finish?}`.
 * `start` fills the form, and `finish` turns its value into the command.
 */
export function formFor(type, scene, fixed) {
  const { schema } = scene.system.command(type);
  if (type === "create_character") return newSheetForm(schema, scene);
  if (type === "update_character")
    return editSheetForm(schema, scene, scene.table.sheet(fixed.character));
  if (type === "set_options") return optionsForm(schema, scene);
  return (value) => plainForm(scene.system.command(type), scene, value, Object.keys(fixed));
}

function plainForm({ type, schema, is_roll }, { system, table }, value, fixed) {
  const properties = { ...schema.properties };
  const hidden = [...NEVER_ASKED, ...fixed];
  const option = table.campaign.options.physical_dice;
  if (option === "nobody" || (option === "gm" && !table.isGm)) hidden.push("faces");
  if (properties.faces) properties.faces = { control: Faces };
  if (properties.command) properties.command = { control: InnerCommand, outer: type };
  // These two come here only inside a correction.
  if (type === "set_options") properties.options = optionsSchema(system);
  if (type === "create_character" || type === "update_character") {
    Object.assign(properties, sections(schema, system, system.statsUnder(table.campaign.options)));
  }
  if (type === "ruling" && value.verdict !== "corrected") hidden.push("command", "faces");
  if (type === "throw") {
    properties.with = choicesOf(
      table.calls.find((call) => call.seq === value.call),
      system,
      table,
    );
    hidden.push(...(properties.with ? [] : ["with"]), ...(table.isGm ? [] : ["visibility"]));
  }

  const isRequired = (name) => schema.required.includes(name);
  const isUpFront = (name) => {
    const field = shaped(properties[name]);
    return (
      !is_roll ||
      isRequired(name) ||
      field.enum?.every((each) => typeof each === "string") ||
      OF_THE_SHEET.includes(field["x-kind"]) ||
      name === "against"
    );
  };
  const rank = (name) => PLACES.get(name) ?? (isRequired(name) ? 1 : 2);
  const asked = fieldsOf(schema).filter((name) => !hidden.includes(name));
  const own = asked
    .filter((name) => !LAST.includes(name))
    .sort((one, other) => rank(one) - rank(other));
  return {
    schema: { ...schema, properties },
    names: own.filter(isUpFront),
    folded: [
      ...own.filter((name) => !isUpFront(name)),
      ...LAST.filter((name) => asked.includes(name)),
    ],
    finish: (command) =>
      type === "ruling" && command.verdict !== "corrected"
        ? without(command, "command", "faces")
        : command,
  };
}

/** What a called roll leaves to its thrower. */
function choicesOf(call, system, table) {
  if (!call || !table.actsFor(table.sheet(call.character))) return null;
  const { choices, schema } = system.command(call.command.type);
  const left = choices.filter((name) => (call.command[name] ?? null) === null);
  return left.length
    ? { properties: Object.fromEntries(left.map((name) => [name, schema.properties[name]])) }
    : null;
}

/** An option that lists the stats names new ones, so nothing is offered for it. */
export function optionsSchema(system) {
  const properties = { ...system.options };
  const listing = system.stats_option;
  if (listing) properties[listing] = { ...properties[listing], items: { type: "string" } };
  return { properties };
}

function optionsForm(schema, { system, table }) {
  const before = table.campaign.options;
  const defaults = Object.fromEntries(
    Object.entries(system.options).map(([name, field]) => [name, field.default]),
  );
  const form = {
    schema: { properties: { ...schema.properties, options: optionsSchema(system) } },
    names: ["options"],
    folded: ["note"],
    start: { options: before },
    finish: (command) => ({
      ...command,
      options: changes(before, { ...defaults, ...command.options }) ?? {},
    }),
  };
  return () => form;
}

const Faces = (field) => html`
  <${Typed} ...${field} schema=${{ shape: "faces", placeholder: "4 2 6" }} />
`;

/** A command's fields. Another character has other skills, weapons and pools. */
export function CommandFields({ form, path, value, onChange }) {
  const { schema, names, folded } = form;
  const ofTheSheet = names.filter((name) =>
    OF_THE_SHEET.includes(shaped(schema.properties[name])["x-kind"]),
  );
  const change = (next) =>
    onChange(
      value.character && next.character !== value.character ? without(next, ...ofTheSheet) : next,
    );
  return html`
    <${Fields}
      schema=${schema}
      names=${names}
      folded=${folded}
      path=${path}
      command=${value}
      value=${value}
      onChange=${change}
    />
  `;
}

/** What a call does not fix is left to its thrower, so it shows no default. */
function innerForm(kind, scene, value, outer) {
  const form = plainForm(kind, scene, value, ["faces"]);
  const { properties } = form.schema;
  for (const name of outer === "call" ? kind.choices : [])
    properties[name] = without(properties[name], "default");
  return form;
}

/** The command inside a call or a correction. */
function InnerCommand({ path, label, schema: { outer }, value, onChange }) {
  const scene = useScene();
  const { commands } = scene.system;
  const fits =
    outer === "call"
      ? (each) => each.draws_dice && each.is_play && each.type !== "throw"
      : (each) => each.is_play && !["retract", "correct", "ruling"].includes(each.type);
  const options = commands
    .filter(fits)
    .sort((one, other) => other.is_roll - one.is_roll)
    .map((each) => [each.type, each.label]);
  const kind = scene.system.command(value?.type);
  const pick = (type) => {
    const keepsCharacter =
      value?.character && scene.system.command(type)?.schema.properties.character;
    onChange(type && { type, ...(keepsCharacter && { character: value.character }) });
  };
  return html`
    <fieldset class="wide inner" name=${path}>
      <${Choice}
        label=${label}
        path="${path}.type"
        options=${options}
        required
        value=${value?.type}
        onChange=${pick}
      />
      ${
        kind &&
        html`
          <${CommandFields}
            key=${kind.type}
            form=${innerForm(kind, scene, value, outer)}
            path=${path}
            value=${value}
            onChange=${onChange}
          />
        `
      }
    </fieldset>
  `;
}
