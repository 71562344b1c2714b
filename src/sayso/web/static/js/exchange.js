// The settings page's import, with its progress and report, and the address of a new calendar feed.
import { call, Refusal } from "./api.js";
import { element, on } from "./dom.js";
import { show } from "./page.js";
import { toast } from "./toasts.js";

const CUT_OFF = "The import was cut off. Run it again to add the rest.";

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const blocks = (unfinished + piece.value).split("\n\n");
    unfinished = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      yield [name, JSON.parse(data)];
    }
  }
}

async function imported(fields, bar) {
  fields.set("stream", "true");
  if (!fields.get("day_first")) fields.delete("day_first");
  for await (const [name, data] of eventsOf(await call("POST", "/import", fields))) {
    if (name === "report") return data;
    if (name === "error") throw new Refusal(data.error);
    if (data.stage === "storing") bar.value = data.done / data.total;
    else bar.removeAttribute("value");
  }
  throw new Refusal({ message: CUT_OFF });
}

function described({ summary, problems, more_problems: more }) {
  const lines = problems.map(({ file, line, message, left_out: isLeftOut }) => {
    const place = element("b", "", line ? `${file}, line ${line}: ` : `${file}: `);
    return isLeftOut ? element("li", "left-out", place, message, " Left out.") : element("li", "quiet", place, message);
  });
  if (more) lines.push(element("li", "quiet", `and ${more} more`));
  return [element("p", "", summary), element("ul", "", ...lines)];
}

on("submit", "#import", async (form, event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  const [bar, problem, report] = form.querySelectorAll("progress, .problem, #import-report");
  form.ariaBusy = "true";
  bar.hidden = false;
  bar.removeAttribute("value");
  problem.replaceChildren();
  report.replaceChildren();
  try {
    report.append(...described(await imported(new FormData(form, event.submitter), bar)));
    await show(); // a restored profile and contacts are on this page
  } catch (error) {
    problem.textContent = error instanceof Refusal ? error.message : CUT_OFF;
  } finally {
    form.ariaBusy = null;
    bar.hidden = true;
  }
});

on("click", "#new-feed", async (button, event) => {
  if (event.detail > 1) return;
  try {
    const { url } = await (await call("POST", "/feeds/", {})).json();
    document.getElementById("feed-address").replaceChildren("Copy it now. It is shown only once.", element("code", "", url));
    await show();
  } catch (error) {
    toast(error.message, { problem: true });
  }
});
