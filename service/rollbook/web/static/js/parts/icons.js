import { html } from "../../vendor/preact.js";

const PATHS = {
  dark: "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7z",
  light:
    "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 1v1m0 12v1M1 8h1m12 0h1M3 3l.8.8m8.4 8.4.8.8M3 13l.8-.8m8.4-8.4L13 3",
  tick: "M3 8.5 6.5 12 13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  star: "M8 1.5 10 6l4.5.4L11 9.5l1 4.7-4-2.5-4 2.5 1-4.7-3.5-3.1L6 6z",
  warning: "M8 2 14.5 13.5h-13zM8 6.5v3m0 2v.1",
  shield: "M8 1.5 13.5 3.5v4c0 3.5-2.5 6-5.5 7-3-1-5.5-3.5-5.5-7v-4zM5.5 8l1.8 1.8L10.5 6.3",
  lock: "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.5V8l2.5 1.5",
  plus: "M8 3v10M3 8h10",
  previous: "M10 3 5 8l5 5",
  next: "M6 3l5 5-5 5",
  play: "M4.5 2.5v11L13 8z",
  pause: "M5.5 3v10M10.5 3v10",
};

export const Icon = ({ name }) => html`
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>
`;
