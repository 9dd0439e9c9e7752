// What a field can offer, from its `x-kind` and the campaign as it stands.

import { inOrder } from "../parts/sheet.js";

/** `[value, label]` pairs, or null where anything may be typed. */
export function optionsFor(name, schema, { system, table, command }) {
  const worded = (keys) => keys.map((key) => [key, system.label(key, name)]);
  if (schema.enum) {
    return schema.enum.map((value) => [
      value,
      system.label(value === true ? "yes" : value === false ? "no" : value, name),
    ]);
  }
  if (!table || !command) return null;
  const sheet = table.sheet(command.character);
  switch (schema["x-kind"]) {
    case "character":
      return characters(name, table, command);
    case "member":
      return table.campaign.members
        .filter(({ role }) => role === "gm" || role === "player")
        .map((each) => [each.id, each.name]);
    case "stat":
      return worded(
        system.any_stat
          ? Object.keys(sheet?.stats ?? {})
          : system.statsUnder(table.campaign.options),
      );
    case "skill":
      return worded(Object.keys(sheet?.skills ?? {}));
    case "weapon":
      return worded(Object.keys(sheet?.weapons ?? {}));
    case "pool":
      return worded(sheet ? inOrder(sheet.pools, system.pools) : system.pools);
    default:
      return null;
  }
}

function characters(name, table, command) {
  const sheets = table.sheets.filter((sheet) => !sheet.archived);
  if (name === "character")
    return sheets.filter(table.actsFor).map((sheet) => [sheet.id, sheet.name]);
  // A hidden character that has been seen has a name and no sheet, and can be a target.
  const seen =
    name === "target" ? Object.entries(table.campaign.cast).filter(([id]) => !table.sheet(id)) : [];
  const all = [...sheets.map((sheet) => [sheet.id, sheet.name]), ...seen];
  return all.filter(([id]) => name !== "target" || id !== command.character);
}

/** Values worth suggesting where others may be typed too. */
export function suggestionsFor(name, { system, table, command }) {
  if (!table || !command) return [];
  if (name === "condition")
    return [...(table.sheet(command.character)?.conditions ?? []), ...system.conditions];
  if (name !== "kind") return [];
  return table.sheets.flatMap((sheet) =>
    Object.values(sheet.pools).flatMap((pool) => Object.keys(pool.recover ?? {})),
  );
}
