// All that the browser's side knows of Streamlit's own elements. tests/browser/test_streamlit.py tests each reliance.

/** Whether Streamlit is running a page's script. */
export const isScriptRunning = () => Boolean(document.querySelector('[data-test-script-state="running"]'));

/** Scroll the page to its top. It scrolls inside one of Streamlit's elements, not in the window. */
export function scrollToTop() {
  document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
}

/**
 * Whether a click on this element makes Streamlit go to another page.
 * @param {EventTarget | null} target
 */
export function isPageLink(target) {
  const links =
    '[data-testid="stTopNavLink"], [data-testid="stTopNavDropdownLink"], [data-testid="stSidebarNavLink"], [data-testid="stPageLink-NavLink"]';
  return target instanceof Element && Boolean(target.closest(links));
}

const app = () => document.querySelector('[data-testid="stApp"]') ?? document.body;

/** @returns {"light" | "dark"} */
export const theme = () => (getComputedStyle(app()).colorScheme === "dark" ? "dark" : "light");

/**
 * Call the listener when the theme may have changed. Streamlit changes it without a rerun, by swapping a class.
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onThemeChange(listener, signal) {
  const observer = new MutationObserver(listener);
  observer.observe(app(), { attributeFilter: ["class"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Close Streamlit's dialog about the connection before it is painted. It would block the page, and blames the internet. */
export function closeConnectionDialogs() {
  const close = () => {
    const dialog = document.querySelector('[data-testid="stDialog"]');
    if (!dialog?.textContent?.includes("Connection error")) return;
    dialog.querySelector('button[aria-label="Close"]')?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  };
  new MutationObserver(close).observe(document.body, { childList: true });
}
