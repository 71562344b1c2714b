// The box on the home page: a preview while typing, then the message.
import { call, eventsOf } from "./api.js";
import { element, on, withoutIds } from "./dom.js";
import { show } from "./page.js";
import { toast } from "./toasts.js";

const PAUSE_MS = 140;

const form = document.getElementById("composer");
const box = form.elements.message;
const preview = document.getElementById("preview");
export const session = form.dataset.session;

let waiting;
let previewing;

function stopPreviewing() {
  clearTimeout(waiting);
  previewing?.abort();
}

async function showPlan() {
  previewing = new AbortController();
  try {
    const response = await call("POST", "/plan", { message: box.value, session_id: session }, previewing.signal);
    preview.replaceChildren(...(await response.json()).steps.map(understood));
  } catch (error) {
    if (error.name !== "AbortError") preview.replaceChildren();
  }
}

function understood({ action, status, summary }) {
  const words = withoutIds(summary.split("\n")[0]).replace(/^(task|event|note) |, so nothing was saved.*/g, "");
  const name = element("span", "action", action.replaceAll("_", " "));
  return element("p", `understood ${status}`, name, element("span", "", words));
}

function changed() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
  stopPreviewing();
  if (box.value.trim()) waiting = setTimeout(showPlan, PAUSE_MS);
  else preview.replaceChildren();
}

// Shows the words with a sign of work until `work` has ended and its receipts are on the page.
export async function whileAnswering(words, work) {
  const said = element("p", "said", element("span", "text", words));
  const answer = element("p", "remark text thinking");
  const exchange = element("article", "exchange", said, answer);
  document.getElementById("pending").prepend(exchange);
  try {
    await work(answer);
    await show();
    return true;
  } catch (error) {
    toast(error.message, { problem: true });
    return false;
  } finally {
    exchange.remove();
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const message = box.value.trim();
  if (!message) return;
  box.value = "";
  changed();
  const wasTaken = await whileAnswering(message, async (answer) => {
    const response = await call("POST", "/query/stream", { message, session_id: session });
    for await (const [name, data] of eventsOf(response)) {
      if (name === "text") answer.append(withoutIds(data.text));
    }
  });
  if (!wasTaken) box.value = `${message} ${box.value}`.trim();
});

box.addEventListener("input", changed);
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

on("click", "[data-suggest]", (button) => {
  box.value = button.dataset.suggest;
  box.focus();
  changed();
});

if (matchMedia("(pointer: fine)").matches) box.focus();
