// The sheet editor: the two core commands on sheets, cut to the campaign's system.

import { say } from "../language.js";
import { inOrder } from "../parts/sheet.js";
import { changes, shaped } from "./schema.js";

const SECTIONS = ["stats", "pools", "skills", "weapons"];
const WHOLE = { type: "integer" };
const mapOf = (values, rows) => ({ type: "object", additionalProperties: values, rows });

export function newSheetForm(schema, { system, table }) {
  const stats = system.statsUnder(table.campaign.options);
  const pools = system.pools.filter((name) => !system.stats.includes(name));
  return (value) => ({
    schema: {
      required: ["name"],
      properties: {
        ...schema.properties,
        ...sections(
          schema,
          system,
          stats,
          value.copy_from ? [] : system.required_stats,
          pools.length ? pools : ["health"],
        ),
        id: { type: "string", placeholder: idFor(value.name ?? "", table) },
      },
    },
    names: ["name", ...(table.isGm ? ["owner", "copy_from", "hidden"] : []), ...SECTIONS],
    folded: ["id", "note"],
    hint: say(
      "What you leave empty, the rules work out where they can.",
      "Ce que vous laissez vide est déduit des règles, quand elles le permettent.",
    ),
    finish: (command) => ({ id: idFor(command.name ?? "", table), ...command }),
  });
}

/** Only what was changed is sent, so a wound taken meanwhile stays, and derived values still follow. */
export function editSheetForm(schema, { system, table }, sheet) {
  const { name, owner, hidden, archived, stats, skills, weapons, pools } = sheet;
  const start = { name, owner, hidden, archived, stats, skills, weapons, pools };
  const listed = system.statsUnder(table.campaign.options);
  const own = sections(schema, system, listed, system.required_stats, inOrder(pools, system.pools));
  const form = {
    schema: { required: ["name"], properties: { ...schema.properties, ...own } },
    names: ["name", "owner", "hidden", "archived", ...SECTIONS],
    folded: ["note"],
    start,
    finish: ({ type, character, ...edited }) => ({
      type,
      character,
      ...changes(start, { stats: {}, ...edited }),
    }),
  };
  return () => form;
}

export function sections(schema, system, stats, required = [], pools = []) {
  const pool = shaped(shaped(schema.properties.pools).additionalProperties);
  const names = [...stats, ...system.shared_stats];
  const { value, max, recover } = pool.properties;
  return {
    stats: system.any_stat
      ? mapOf(WHOLE, stats)
      : { required, properties: Object.fromEntries(names.map((name) => [name, WHOLE])) },
    skills: mapOf(system.ranks.length ? { enum: system.ranks } : WHOLE, system.skills),
    pools: {
      ...mapOf({ properties: { value, max, recover }, folded: ["recover"] }, pools),
      // The system says how its own pools recover.
      rowSchemas: new Map(system.pools.map((name) => [name, { properties: { value, max } }])),
    },
    weapons: mapOf(system.weapon),
  };
}

/** An id that reads like the name, and that nobody in sight has. */
function idFor(name, table) {
  const plain = name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const base =
    plain
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, 40) ?? "x";
  const isTaken = (id) => table.sheet(id) || Object.hasOwn(table.campaign.cast, id);
  let id = base;
  for (let count = 2; isTaken(id); count++) id = `${base}-${count}`;
  return id;
}
