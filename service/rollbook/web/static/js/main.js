import { html, render } from "../vendor/preact.js";
import { App } from "./app.js";
import { ignoreSecondClicks, keepFocus } from "./manners.js";

ignoreSecondClicks();
keepFocus();
render(
  html`<${App} />`,
  document.getElementById("app"),
);
