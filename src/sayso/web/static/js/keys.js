// An element names its shortcut in `data-key`. "g t" is g, then t.
import { preference } from "./dom.js";

let prefix = "";

function undoButton() {
  const inToast = [...document.querySelectorAll("#toasts button")].find((button) => button.textContent === "Undo");
  return inToast ?? document.querySelector('#conversation [data-api$="/undo"]');
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select");
  if (isTyping && event.key === "Escape") event.target.blur();
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"));
  if (isTyping || !isPlain || !preference("keys")) return;

  const keys = prefix + event.key;
  prefix = keys === "g" ? "g " : "";
  const target = keys === "u" ? undoButton() : document.querySelector(`[data-key="${CSS.escape(keys)}"]`);
  if (keys === "?") document.getElementById("shortcuts").showModal();
  else if (!target) return;
  else if (target.matches("input, textarea")) target.focus();
  else target.click();
  event.preventDefault();
});
