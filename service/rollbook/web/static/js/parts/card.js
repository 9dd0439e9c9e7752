import { html } from "../../vendor/preact.js";

export function Card({ title, children }) {
  return html`
    <section class="card stack" tabindex="-1">
      <h3>${title}</h3>
      ${children}
    </section>
  `;
}
