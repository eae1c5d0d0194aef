/** Keeping the lecture in progress in the browser's own storage (see draft.py). */

import { unwrap } from "./wire.js";

const KEY = "mcmc-lab lecture";
/** What this tab last read or wrote, and the name under which the server knows that line of versions. */
let [seen, token] = [null, ""];
let latest;

/** @param {any} component */
export function keep(component) {
  latest = component;
  const { options } = unwrap(component.data);
  const tell = (held) => {
    [seen, token] = [held, String(Math.random())];
    component.setTriggerValue("held", { text: held, token });
  };
  try {
    const held = localStorage.getItem(KEY) ?? "";
    // Another tab has written, or the server has not heard from this one: the browser's copy wins.
    if (held !== seen || options.text === null) tell(held);
    else if (options.token === token && options.text !== held) {
      localStorage.setItem(KEY, options.text);
      seen = options.text;
    }
  } catch {
    if (!options.unsaved) component.setTriggerValue("held", { unsaved: true, ...(options.text === null && { text: "", token }) });
  }
}

addEventListener("storage", (event) => {
  if (event.key === KEY && latest?.parentElement.isConnected) keep(latest);
});
