// A character's sheet, to read. The table adds what can be done with it.

import { html, useRef, useState } from "../../vendor/preact.js";
import { useScene } from "../hooks.js";
import { say } from "../language.js";
import { Icon } from "./icons.js";

/** The keys of `lines`, those that the system lists first and in its order. */
export const inOrder = (lines, order) => [
  ...order.filter((name) => Object.hasOwn(lines, name)),
  ...Object.keys(lines).filter((name) => !order.includes(name)),
];

export function Sheet({ sheet, startsOpen, isTurn, before, Tile = StatTile, children }) {
  const { system, table, memberName } = useScene();
  const [chosen, setOpen] = useState(null);
  const hasOpened = useRef(false); // a live update may open a sheet, but never closes one
  const isOpen = chosen ?? (hasOpened.current ||= Boolean(startsOpen));
  const own = system.statsUnder(table.campaign.options);
  const stats = inOrder(sheet.stats, own).filter((name) => !system.shared_stats.includes(name));
  // Where every stat has a pool of its own, each is drawn on its stat.
  const onStats =
    stats.length > 1 && stats.every((name) => Object.hasOwn(sheet.pools, name)) ? stats : [];
  const pools = inOrder(sheet.pools, system.pools).filter((name) => !onStats.includes(name));
  return html`
    <article class="sheet ${isTurn ? "has-turn" : ""}" aria-label=${sheet.name} tabindex="-1">
      <div class="sheet-head">
        <h3>
          <button aria-expanded=${isOpen} data-repeats onClick=${() => setOpen(!isOpen)}>
            <${Icon} name="next" />
            ${sheet.name}
          </button>
        </h3>
        ${isTurn && html`<span class="tag turn">${say("To play", "À son tour")}</span>`}
        ${
          sheet.hidden &&
          html`
            <span class="tag">
              <${Icon} name="lock" />
              ${system.label("hidden")}
            </span>
          `
        }
        ${sheet.archived && html`<span class="tag">${system.label("archived")}</span>`}
        ${sheet.owner && html`<span class="owner">${memberName(sheet.owner)}</span>`}
      </div>
      <div class="pools">
        ${pools.map(
          (name) => html`
            <${Pool}
              key=${name}
              name=${name}
              pool=${sheet.pools[name]}
              was=${before?.pools[name]}
            />
          `,
        )}
      </div>
      ${
        sheet.conditions.length + sheet.effects.length > 0 &&
        html`
          <div class="row">
            ${sheet.conditions.map(
              (name) => html`<span class="tag bad">${system.label(name)}</span>`,
            )}
            ${sheet.effects.map((effect) => html`<span class="tag warn">${effect.text}</span>`)}
          </div>
        `
      }
      ${
        isOpen &&
        html`
          <div class="stats">
            ${stats.map(
              (name) => html`
                <${Tile} key=${name} sheet=${sheet} name=${name} hasPool=${onStats.length > 0} />
              `,
            )}
          </div>
          <${Lines} sheet=${sheet} />
          ${children}
        `
      }
    </article>
  `;
}

export const StatTile = (stat) => html`
  <div class="stat"><${StatFace} ...${stat} /></div>
`;

export function StatFace({ sheet, name, hasPool }) {
  const pool = hasPool && sheet.pools[name];
  return html`
    <span class="stat-name">${useScene().system.label(name)}</span>
    <b>${sheet.stats[name]}</b>
    ${
      pool &&
      html`
        <${Bar} ...${pool} />
        <small>${pool.value} / ${pool.max}</small>
      `
    }
  `;
}

function Pool({ name, pool: { value, max }, was }) {
  const hasChanged = was && was.value !== value;
  return html`
    <div class="pool" data-pool=${name}>
      <span>${useScene().system.label(name)}</span>
      <span class="amount">
        ${hasChanged && html`<span class="was">${`${was.value} → `}</span>`}
        <b>${value}</b>
        ${max !== null && ` / ${max}`}
      </span>
      <${Bar} value=${value} max=${max} />
    </div>
  `;
}

/** A pool with no maximum has nothing to fill, so it shows its points as beads. */
function Bar({ value, max }) {
  if (max === null) {
    const beads = Array.from(
      { length: Math.max(0, Math.min(value, 12)) },
      () => html`<span />`,
    );
    return html`<span class="beads" aria-hidden="true">${beads}</span>`;
  }
  const share = max > 0 ? Math.max(0, value) / max : 0;
  return html`
    <span class="bar ${share <= 0.25 ? "low" : ""}" aria-hidden="true">
      <span style=${{ width: `${100 * share}%` }} />
    </span>
  `;
}

function Lines({ sheet }) {
  const { system } = useScene();
  const worth = (value) => (typeof value === "string" ? system.word(value) : value);
  const traits = (weapon) =>
    Object.entries(weapon)
      .filter(([, value]) => value)
      .sort(([one], [other]) => (other === "damage") - (one === "damage"))
      .map(([name, value]) =>
        name === "damage"
          ? value
          : value === true
            ? system.word(name)
            : `${system.word(name)} ${value}`,
      )
      .join(", ");
  const groups = [
    system.shared_stats
      .filter((name) => name in sheet.stats)
      .map((name) => [name, sheet.stats[name]]),
    Object.entries(sheet.skills).map(([name, value]) => [name, worth(value)]),
    Object.entries(sheet.weapons).map(([name, weapon]) => [name, traits(weapon)]),
  ];
  return groups
    .filter((lines) => lines.length)
    .map(
      (lines) => html`
        <dl class="lines">
          ${lines.map(
            ([name, value]) => html`
              <div>
                <dt>${system.label(name)}</dt>
                <dd>${value}</dd>
              </div>
            `,
          )}
        </dl>
      `,
    );
}
