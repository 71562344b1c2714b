import "./forms.js";
import "./keys.js";
import "./live.js";
import { prepare } from "./page.js";

prepare(document);
navigator.serviceWorker?.register("/worker.js");
if (document.getElementById("composer")) await import("./recorder.js");
if (document.getElementById("exchange")) await import("./exchange.js");
document.body.dataset.ready = "";
