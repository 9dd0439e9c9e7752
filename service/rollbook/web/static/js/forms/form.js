import { html, useEffect, useId, useRef } from "../../vendor/preact.js";
import { useWork } from "../hooks.js";
import { Reason } from "../parts/controls.js";

/** A form that does `work`. A refusal shows by its button, points at its field, and clears nothing. */
export function Form({ work, label, children, ...attributes }) {
  const { run, isBusy, error } = useWork();
  const form = useRef();
  const id = useId();
  useEffect(() => {
    const field =
      error?.field && [...form.current.elements].find((each) => each.name === error.field);
    if (!field) return undefined;
    field.closest("details")?.setAttribute("open", "");
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", id);
    field.focus();
    return () =>
      ["aria-invalid", "aria-describedby"].forEach((name) => field.removeAttribute(name));
  }, [error]);
  const submit = (event) => {
    event.preventDefault();
    run(work);
  };
  return html`
    <form class="stack" ...${attributes} ref=${form} onSubmit=${submit}>
      ${children}
      <div class="row submit">
        <button type="submit" class="primary" aria-disabled=${isBusy}>${label}</button>
        <${Reason} error=${error} id=${id} />
      </div>
    </form>
  `;
}
