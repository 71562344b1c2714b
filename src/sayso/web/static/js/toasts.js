import { element } from "./dom.js";

const SECONDS = 7;
const MOST = 4;

// `actions` maps a button's label to what it does. A toast that `stays` waits to be dismissed.
export function toast(text, { actions = {}, problem = false, stays = false } = {}) {
  const shown = element("div", problem ? "toast failed" : "toast", element("span", "text", text));
  for (const [label, act] of Object.entries(stays ? { ...actions, Dismiss: () => {} } : actions)) {
    const button = element("button", "", label);
    button.addEventListener("click", () => {
      shown.remove();
      act();
    });
    shown.append(button);
  }
  shown.classList.toggle("stays", stays);
  document.querySelector(".toast:not(.stays)")?.remove();
  document.getElementById("toasts").append(shown);
  // After a long absence the older ones would fill the screen. The activity page has them all.
  for (const old of [...document.querySelectorAll(".toast")].slice(0, -MOST)) old.remove();
  if (!stays) setTimeout(() => shown.remove(), SECONDS * 1000);
}
