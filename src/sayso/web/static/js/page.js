// The server renders everything. To show a change, the page is fetched again and its live regions swapped in.
import { send } from "./api.js";
import { on, preference } from "./dom.js";
import { toast } from "./toasts.js";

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
    const isInUse = region.querySelector("dialog[open]") || (region.id !== "dialog" && isEdited(region));
    if (!next || (isInUse && !region.contains(source))) continue;
    keepEdits(region, next, source);
    const focused = region.contains(document.activeElement) && document.activeElement.getAttribute("href");
    region.replaceWith(next);
    prepare(next);
    if (focused) next.querySelector(`a[href="${CSS.escape(focused)}"]`)?.focus();
  }
}

// Approving one draft must not throw away the edits to another.
function keepEdits(region, next, source) {
  for (const form of region.querySelectorAll("form[id]")) {
    if (isEdited(form) && !form.contains(source)) next.querySelector(`#${form.id}`)?.replaceWith(form);
  }
}

export function isChanged(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (control.options) return !control.selectedOptions[0].defaultSelected;
  return control.value !== control.defaultValue;
}

function isEdited(region) {
  return [...region.querySelectorAll("input, textarea, select")].some(isChanged);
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

addEventListener("popstate", () => show(location.href, document.getElementById("dialog")));
