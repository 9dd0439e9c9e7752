// Two rules for the whole page, so that no control has to remember them.

/** A reply can come between the two halves of a double click, so being busy is not enough. */
export function ignoreSecondClicks() {
  const ignore = (event) => {
    const isSecond =
      event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
    const control = event.target.closest?.(event.type === "click" ? "button, a" : "button, input");
    if (isSecond && control && !("repeats" in control.dataset)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", ignore, true);
  addEventListener("keydown", ignore, true);
}

/** When what has the focus goes away, the nearest thing that held it takes the focus. */
export function keepFocus() {
  let path = [];
  addEventListener("focusin", (event) => (path = event.composedPath()));
  new MutationObserver(() => {
    if (!path.length || path[0].isConnected || document.activeElement !== document.body) return;
    const holder = path.find((each) => each.isConnected && each.hasAttribute?.("tabindex"));
    holder?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
