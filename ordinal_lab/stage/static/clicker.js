// The keys of a presentation. A clicker sends PageDown and PageUp, or the arrows.

/** @type {Record<string, number>} */
const TURNS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

/**
 * A control that was reached by the Tab key keeps the keys that it needs. One that was clicked lets go of the focus.
 * @param {{isPresented(): boolean, turn(by: number): void, toggleNotes(): void}} player
 * @param {AbortSignal} signal
 */
export function listenToClicker(player, signal) {
  const isIn = (/** @type {string} */ selector) => Boolean(document.activeElement?.closest(selector));
  const pressed = (/** @type {KeyboardEvent} */ event) => {
    const { key } = event;
    if (!player.isPresented() || event.ctrlKey || event.metaKey || event.altKey || isIn("dialog")) return;
    const isNeeded = key === " " ? isIn("button, input, select") : isIn("input, select, [role=application]");
    if (isNeeded && !key.startsWith("Page")) return;
    if (TURNS[key]) player.turn(key === " " && event.shiftKey ? -1 : TURNS[key]);
    else if (key.toLowerCase() === "n") player.toggleNotes();
    else if (key.toLowerCase() === "f") toggleFullScreen();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const letGo = () => {
    if (player.isPresented() && !isIn("dialog, select, [type=text]"))
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  };
  window.addEventListener("keydown", pressed, { capture: true, signal });
  window.addEventListener("pointerup", () => setTimeout(letGo), { signal });
}

export function toggleFullScreen() {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen?.();
  change?.catch(() => {}); // an iframe or a phone may refuse
}
