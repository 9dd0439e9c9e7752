// Each pool over a session. A point is a change, and leads to the entry that made it.

import { html, useMemo, useState } from "../../vendor/preact.js";
import { useScene } from "../hooks.js";
import { colon, numbered, say } from "../language.js";
import { Card } from "./card.js";

export function PoolCharts({ items, start, step }) {
  const [showsAll, setShowsAll] = useState(false);
  const all = useMemo(() => seriesOf(items, start), [items]);
  const shown = all.filter((series) => showsAll || series.points.length > 1);
  return html`
    <${Card} title=${say("Pools over time", "Les réserves au fil de la séance")}>
      ${
        !shown.length &&
        html`<p class="muted">${say("No pool changed.", "Aucune réserve n’a changé.")}</p>`
      }
      <div class="charts">
        ${shown.map(
          (series) => html`
            <${Chart} key=${series.key} ...${series} steps=${items.length} step=${step} />
          `,
        )}
      </div>
      <label class="flag">
        <input type="checkbox" checked=${showsAll} onChange=${() => setShowsAll(!showsAll)} />
        ${say("Also those that did not change", "Aussi celles qui n’ont pas changé")}
      </label>
    <//>
  `;
}

/** Step -1 is the moment before the first entry. */
function seriesOf(items, start) {
  const all = new Map();
  function note(sheet, step, seq) {
    for (const [pool, { value, max }] of Object.entries(sheet.pools)) {
      const key = `${sheet.id} ${pool}`;
      if (!all.has(key)) all.set(key, { key, pool, top: 1, points: [] });
      const series = all.get(key);
      Object.assign(series, { name: sheet.name, top: Math.max(series.top, max ?? 0, value) });
      if (series.points.at(-1)?.value !== value) series.points.push({ step, seq, value });
    }
  }
  for (const sheet of start.values()) note(sheet, -1);
  items.forEach((entry, step) =>
    Object.values(entry.sheets).forEach((sheet) => note(sheet, step, entry.seq)),
  );
  return [...all.values()].sort((one, other) => one.name.localeCompare(other.name));
}

function Chart({ name, pool, top, points, steps, step }) {
  const { table, system } = useScene();
  const bottom = Math.min(0, ...points.map((point) => point.value));
  const x = (at) => (100 * (at + 1)) / steps;
  const y = (value) => (100 * (top - value)) / (top - bottom);
  const [first, ...rest] = points;
  const line = `M${x(first.step)} ${y(first.value)}${rest.map((point) => `H${x(point.step)}V${y(point.value)}`).join("")}H100`;
  const title = `${name} · ${system.label(pool)}`;
  return html`
    <figure class="chart">
      <figcaption>
        <span>${title}</span>
        <b>${points.findLast((point) => point.step <= step)?.value ?? "—"}</b>
      </figcaption>
      <div class="scale" aria-hidden="true">
        <span>${top}</span>
        <span>${bottom}</span>
      </div>
      <div class="plot">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path class="area" d="${line}V100H${x(first.step)}z" />
          <path class="line" d=${line} />
          <path class="cursor" d="M${x(step)} 0V100" />
        </svg>
        ${points
          .filter((point) => point.seq)
          .map((point) => {
            const label = colon(numbered(point.seq), `${title} → ${point.value}`);
            return html`
              <a
                class="point"
                href=${table.link("entries", point.seq)}
                aria-label=${label}
                title=${label}
                style=${{ left: `${x(point.step)}%`, top: `${y(point.value)}%` }}
              />
            `;
          })}
      </div>
    </figure>
  `;
}
