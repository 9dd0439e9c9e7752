// A control for any field of any schema, however it nests.

import { html, useRef, useState } from "../../vendor/preact.js";
import { useScene } from "../hooks.js";
import { say } from "../language.js";
import { Icon } from "../parts/icons.js";
import { Choice, Flag, Several, Typed } from "./inputs.js";
import { optionsFor, suggestionsFor } from "./options.js";
import { fieldsOf, shaped, without } from "./schema.js";

const within = (path, name) => (path ? `${path}.${name}` : name);

/** `command` is the one that the field belongs to: its character decides what is offered. */
export function Field(given) {
  const scene = { ...useScene(), command: given.command };
  const schema = shaped(given.schema);
  const field = { ...given, schema, label: given.label ?? scene.system.label(given.name, "field") };
  const { name, label, path } = field;
  if (schema.control)
    return html`<${schema.control} ...${field} />`;
  if (schema.shape === "flag")
    return html`<${Flag} ...${field} />`;
  if (schema.shape === "map")
    return html`<${Rows} ...${field} />`;
  if (schema.shape === "group") {
    return html`
      <fieldset class="wide" name=${path}>
        <legend>${label}</legend>
        <${Fields} ...${field} />
      </fieldset>
    `;
  }
  if (schema.shape === "list") {
    const options = optionsFor(name, shaped(schema.items), scene);
    return html`<${options ? Several : Rows} ...${field} options=${options} />`;
  }
  const options = optionsFor(name, schema, scene);
  if (!options)
    return html`<${Typed} ...${field} suggestions=${suggestionsFor(name, scene)} />`;
  const isMoot = !options.length && !field.required && field.value === undefined;
  return !isMoot && html`<${Choice} ...${field} options=${options} />`;
}

/** An object's fields. Those named in `folded` wait under “More options”. */
export function Fields({
  schema,
  path,
  value,
  onChange,
  command,
  names = fieldsOf(schema),
  folded = [],
}) {
  // Two fields may fill themselves in before the next drawing.
  const latest = useRef();
  latest.current = value ?? {};
  const set = (name) => (each) => {
    latest.current =
      each === undefined ? without(latest.current, name) : { ...latest.current, [name]: each };
    onChange(Object.keys(latest.current).length ? latest.current : undefined);
  };
  const grid = (shown) => html`
    <div class="fields">
      ${shown.map(
        (name) => html`
          <${Field}
            key=${name}
            name=${name}
            path=${within(path, name)}
            schema=${schema.properties[name]}
            command=${command}
            required=${schema.required?.includes(name)}
            value=${value?.[name] ?? undefined}
            onChange=${set(name)}
          />
        `,
      )}
    </div>
  `;
  return html`
    ${grid(names.filter((name) => !folded.includes(name)))}
    ${
      folded.length > 0 &&
      html`
        <details>
          <summary>${say("More options", "Plus d’options")}</summary>
          ${grid(folded)}
        </details>
      `
    }
  `;
}

/** A list, or a map whose rows have names. `schema.rows` names those that are there from the start. */
function Rows({ name, path, label, schema, value, onChange, command }) {
  const { system } = useScene();
  const isMap = schema.shape === "map";
  const [rows, setRows] = useState(() => {
    if (!isMap) return (value ?? schema.default ?? []).map((each, id) => ({ id, value: each }));
    const names = new Set([...(schema.rows ?? []), ...Object.keys(value ?? {})]);
    return [...names].map((key, id) => ({
      id,
      key,
      isNamed: true,
      value: value?.[key],
      wasNumber: typeof value?.[key] === "number",
    }));
  });
  const latest = useRef();
  latest.current = rows;

  function update(next) {
    setRows((latest.current = next));
    if (!isMap) return onChange(next.map((row) => row.value).filter((each) => each !== undefined));
    const filled = next.filter((row) => (row.isNamed ? row.value !== undefined : row.key));
    onChange(Object.fromEntries(filled.map((row) => [row.key, row.value ?? {}])));
  }
  const edit = (id, part) => (each) =>
    update(latest.current.map((row) => (row.id === id ? { ...row, [part]: each } : row)));
  const add = ({ currentTarget }) => {
    update([...rows, { id: Math.max(-1, ...rows.map((row) => row.id)) + 1 }]);
    setTimeout(() => currentTarget.previousElementSibling?.querySelector("input, select")?.focus());
  };

  function schemaOf({ key, isNamed, wasNumber }) {
    const usual = schema.additionalProperties ?? schema.items;
    if (wasNumber && usual.properties) return { type: "integer" }; // a pool given as one number
    return (isNamed && schema.rowSchemas?.get(key)) || usual;
  }

  function draw(row, at) {
    const item = shaped(schemaOf(row));
    const title = row.isNamed ? system.label(row.key, name) : (row.key ?? String(at + 1));
    const shared = {
      name,
      command,
      path: within(path, row.key ?? at),
      schema: item,
      value: row.value,
      onChange: edit(row.id, "value"),
    };
    return html`
      <div class="form-row" key=${row.id} role="group" aria-label=${title}>
        ${
          isMap &&
          row.isNamed &&
          html`<span class="row-name">${title}</span>`
        }
        ${
          isMap &&
          !row.isNamed &&
          html`
            <${Field}
              name="name"
              command=${command}
              schema=${{ type: "string", ...schema.propertyNames }}
              required=${row.value !== undefined}
              value=${row.key}
              onChange=${edit(row.id, "key")}
            />
          `
        }
        ${
          item.shape === "group"
            ? html`<${Fields} ...${shared} folded=${item.folded} />`
            : html`
                <${Field}
                  ...${shared}
                  label=${isMap ? system.label("value") : String(at + 1)}
                  required=${!row.isNamed && Boolean(row.key)}
                />
              `
        }
        <button
          type="button"
          class="quiet"
          aria-label=${say("Remove {title}", "Retirer {title}", { title })}
          onClick=${() => update(rows.filter((each) => each !== row))}
        >
          <${Icon} name="cross" />
        </button>
      </div>
    `;
  }
  return html`
    <fieldset class="wide rows" name=${path} tabindex="-1">
      <legend>${label}</legend>
      ${rows.map(draw)}
      <button type="button" class="small" onClick=${add}>
        <${Icon} name="plus" />
        ${say("Add", "Ajouter")}
      </button>
    </fieldset>
  `;
}
