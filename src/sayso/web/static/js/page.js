// The server renders everything. To show a change, the page is fetched again and its live regions swapped in.
import { send } from "./api.js";
import { on, preference } from "./dom.js";
import { toast } from "./toasts.js";

const CONTROLS = "input, textarea, select";

let latest = 0;

// Regions with typing in them are left alone, unless they hold `source`, whose change is being shown.
export async function show(url = location.href, source = null) {
  const turn = ++latest;
  document.body.classList.add("loading");
  try {
    const response = await send("GET", url);
    if (response.redirected) return location.assign(response.url);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn === latest) swap(fresh, source);
  } catch (error) {
    toast(error.message, { problem: true });
  } finally {
    if (turn === latest) document.body.classList.remove("loading");
  }
}

function swap(fresh, source) {
  for (const region of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(region.id);
    if (!next || (isInUse(region) && !region.contains(source))) continue;
    const focused = region.contains(document.activeElement) ? document.activeElement : null;
    keepEdits(region, next, source);
    keepUnfolded(region, next);
    region.replaceWith(next);
    prepare(next);
    if (focused) successor(focused, next)?.focus({ preventScroll: true });
  }
}

function isInUse(region) {
  const isTypedIn = region.contains(document.activeElement) && document.activeElement.matches(CONTROLS);
  return isTypedIn || region.querySelector("dialog[open]") || (region.matches("form") && isEdited(region));
}

// Approving one draft must not throw away the edits to another, unless that one has changed meanwhile.
function keepEdits(region, next, source) {
  for (const form of region.querySelectorAll("form[id]")) {
    const twin = next.querySelector(`#${form.id}`);
    if (isEdited(form) && !form.contains(source) && twin?.dataset.body === form.dataset.body) twin?.replaceWith(form);
  }
}

function keepUnfolded(region, next) {
  for (const { id, open } of region.querySelectorAll("details[id]")) {
    next.querySelector(`#${id}`)?.toggleAttribute("open", open);
  }
}

function successor(focused, next) {
  if (focused.isConnected) return focused;
  const identity = ({ href, dataset }) => href ?? (dataset.api && dataset.api + dataset.body);
  const wanted = identity(focused);
  return wanted && [...next.querySelectorAll("a, button")].find((other) => identity(other) === wanted);
}

export function isChanged(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (control.options) return !control.selectedOptions[0].defaultSelected;
  return control.value !== control.defaultValue;
}

function isEdited(region) {
  return [...region.querySelectorAll(CONTROLS)].some(isChanged);
}

export function prepare(region) {
  // The content policy allows no style attributes, so positions come as data.
  for (const placed of region.querySelectorAll("[data-vars]")) {
    for (const pair of placed.dataset.vars.split(";")) placed.style.setProperty(...`--${pair}`.split(":"));
  }
  for (const box of region.querySelectorAll("[data-preference]")) box.checked = preference(box.dataset.preference);
  region.querySelector("dialog[data-back]")?.showModal();
}

on("click", "main a[href]", (link, event) => {
  const isThisPage = link.origin === location.origin && link.pathname === location.pathname && !link.hash;
  if (!isThisPage || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  show(link.href, link);
});

on("click", "[data-close]", (button) => button.closest("dialog").close());

on("close", "dialog[data-back]", (dialog) => {
  if (dialog.isConnected) history.replaceState(null, "", dialog.dataset.back);
});

let searching;
on("input", "[data-search]", (input) => {
  const url = new URL(location.href);
  url.searchParams.set("q", input.value);
  url.searchParams.delete("cursor");
  history.replaceState(null, "", url);
  clearTimeout(searching);
  searching = setTimeout(show, 150);
});

addEventListener("popstate", () => {
  const search = document.querySelector("[data-search]");
  if (search) search.value = new URL(location.href).searchParams.get("q") ?? "";
  show(location.href, document.getElementById("dialog"));
});
