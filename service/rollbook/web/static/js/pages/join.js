// The two links that give a seat: a one-time invitation, and a token.

import { html, useEffect } from "../../vendor/preact.js";
import { forgetSecret, path, secretOf } from "../address.js";
import { ask } from "../client/api.js";
import { saveSeat, seatAt, takeSeat } from "../client/seats.js";
import { useLoad, useTitle } from "../hooks.js";
import { say } from "../language.js";
import { Action, Pending } from "../parts/controls.js";

/** Nothing is spent until the button is pressed: chat apps open links to preview them. */
export function Join({ id }) {
  const invitation = secretOf("join", id);
  const title = say("You are invited to a table", "Une table vous attend");
  useTitle(title);
  if (!invitation)
    return html`<${NoSeat} id=${id} />`;

  async function join() {
    try {
      const { id: member, token } = await ask(`campaigns/${id}/join`, {
        method: "POST",
        token: invitation,
      });
      saveSeat({ campaign: id, member, token });
    } catch (error) {
      if (!error.isShutOut) throw error;
      throw new Error(
        say(
          "This invitation has been used or replaced. Ask your GM for a new one.",
          "Cette invitation a déjà servi ou a été remplacée. Demandez-en une autre à votre MJ.",
        ),
      );
    }
    forgetSecret("join", id);
    location.replace(path("c", id));
  }
  return html`
    <section class="page notice card stack">
      <h1>${title}</h1>
      <p>
        ${say(
          "This link works once. Join from the browser that you will play in: it will keep your seat, with a token that even your GM has not seen.",
          "Ce lien ne sert qu’une fois. Utilisez le navigateur avec lequel vous jouerez : il gardera votre place, grâce à un jeton que même votre MJ ne connaît pas.",
        )}
      </p>
      ${
        seatAt(id) &&
        html`
          <p class="muted">
            ${say(
              "This browser already has a seat at this table. If the invitation is for someone else, send them the link instead.",
              "Ce navigateur a déjà une place à cette table. Si l’invitation est destinée à quelqu’un d’autre, envoyez-lui plutôt le lien.",
            )}
          </p>
        `
      }
      <div class="row">
        <${Action} class="primary" work=${join}>${say("Join", "Rejoindre la table")}<//>
      </div>
    </section>
  `;
}

export function Open({ id }) {
  const { value: seat, error } = useLoad(() => takeSeat(id, secretOf("open", id)), [id]);
  useEffect(() => {
    if (seat || error?.isShutOut) forgetSecret("open", id);
    if (seat) location.replace(path("c", id));
  }, [seat, error]);
  return error?.isShutOut
    ? html`<${NoSeat} id=${id} />`
    : html`<div class="page"><${Pending} error=${error} /></div>`;
}

export function NoSeat({ id, children }) {
  return html`
    <section class="page notice card stack">
      <h1>${say("No seat at this table", "Pas de place à cette table")}</h1>
      <p>
        ${say(
          "This link, or the token that this browser had, does not open it. Ask your GM for a new invitation.",
          "Ni ce lien ni le jeton de ce navigateur ne l’ouvrent. Demandez une nouvelle invitation à votre MJ.",
        )}
      </p>
      <p class="muted">
        ${say("A GM gets a new token on the server, with:", "Le MJ obtient un nouveau jeton sur le serveur, avec :")}
        <br />
        <code>rollbook token ${id}</code>
      </p>
      <div class="row">
        <a href="#/">${say("Your tables", "Vos tables")}</a>
        ${children}
      </div>
    </section>
  `;
}
