// One entry of the log, and what may follow it.

import { html } from "../../vendor/preact.js";
import { useScene } from "../hooks.js";
import { colon, dateOf, say, timeOf } from "../language.js";
import { CheckBadge } from "./checks.js";
import { Ask, EntryLink, Send } from "./controls.js";
import { Dice, Outcome } from "./dice.js";
import { Icon } from "./icons.js";

export const textOf = (entry) =>
  entry.text ??
  say("Something happens behind the screen.", "Il se passe quelque chose derrière l’écran.");

export function Entry({ entry, children }) {
  const { system, memberName } = useScene();
  const { seq, roll, dice = [], status = "standing", visibility = "public" } = entry;
  const kind = entry.sealed ? "sealed" : roll || dice.length ? "rolled" : "plain";
  return html`
    <article class="entry ${kind} ${status}" data-seq=${seq} tabindex="-1">
      <div class="byline">
        <${EntryLink} seq=${seq} />
        <span>${memberName(entry.author)}</span>
        <time datetime=${entry.at} title=${dateOf(entry.at)}>${timeOf(entry.at)}</time>
        ${
          visibility !== "public" &&
          !entry.revealed_by &&
          html`
            <span class="tag">
              <${Icon} name="lock" />
              ${system.label(visibility)}
            </span>
          `
        }
        ${entry.revealed_by && html`<span class="tag">${say("Revealed", "Révélée")}</span>`}
        ${
          entry.dice_source === "physical" &&
          html`<span class="tag">${system.label("faces")}</span>`
        }
        ${
          status !== "standing" &&
          html`
            <span class="tag warn">
              <${EntryLink} seq=${entry.status_by}>${system.label(status, "status")}<//>
            </span>
          `
        }
        <${CheckBadge} entry=${entry} />
      </div>
      <p class="told">
        ${
          entry.sealed &&
          html`<${Icon} name="lock" />`
        }${textOf(entry)}
      </p>
      ${
        kind === "rolled" &&
        html`
          <div class="result">
            ${dice.length > 0 && html`<${Dice} dice=${dice} dropped=${entry.dropped} />`}
            ${roll && html`<${Grade} roll=${roll} />`}
          </div>
        `
      }
      ${children}
    </article>
  `;
}

export function Grade({ roll: { total, against, outcome } }) {
  return html`
    <span class="grade">
      <b>${total}</b>
      ${
        against !== null &&
        html`<span>${say("against {against}", "contre {against}", { against })}</span>`
      }
    </span>
    ${outcome && html`<${Outcome} outcome=${outcome} />`}
  `;
}

/** The spends and the `resolve` that the server would accept now for this roll. */
export function Offers({ seq }) {
  const { table } = useScene();
  const offers = table.offers.filter((offer) => offer.roll === seq);
  const canReveal = table.waiting.some((entry) => entry.seq === seq);
  return (
    (offers.length > 0 || canReveal) &&
    html`
      <div class="row offers">
        ${offers.map(
          (offer) => html`<${Offer} key=${JSON.stringify(offer.command)} ...${offer} />`,
        )}
        ${canReveal && html`<${Send} class="offer" command=${{ type: "reveal", entry: seq }} />`}
      </div>
    `
  );
}

function Offer({ command, label, cost, result, needs_text }) {
  const { system } = useScene();
  const { type, ...fields } = command;
  const details = [
    ...Object.entries(cost).map(([pool, points]) => `−${points} ${system.label(pool)}`),
    ...Object.entries(fields)
      .filter(([, value]) => typeof value === "boolean")
      .map(([name, value]) => colon(system.word(name), system.word(value ? "yes" : "no"))),
  ];
  if (result)
    details.push(
      `→ ${result.total}${result.outcome ? `, ${system.label(result.outcome).toLowerCase()}` : ""}`,
    );
  const face = html`
    <span>${label}</span>
    ${details.length > 0 && html`<small>${details.join(" ")}</small>`}
  `;
  if (needs_text.length) {
    for (const name of needs_text) delete fields[name];
    return html`<${Ask} class="offer" type=${type} fixed=${fields}>${face}<//>`;
  }
  return html`
    <${Send} class="offer ${type === "resolve" ? "primary" : ""}" command=${command}>${face}<//>
  `;
}
