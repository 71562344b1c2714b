// The microphone button: one press starts a voice note, and the next sends it.
import { call } from "./api.js";
import { session, whileAnswering } from "./composer.js";
import { preference } from "./dom.js";
import { toast } from "./toasts.js";

const LONGEST_MS = 14.5 * 60 * 1000;

const button = document.getElementById("record");
let recorder;

async function start() {
  if (!navigator.mediaDevices) throw new Error("A browser lends its microphone only to https and to localhost.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
    throw new Error("The microphone is not available. Allow it in the browser’s settings for this site.");
  });
  const limit = setTimeout(() => recorder.stop(), LONGEST_MS);
  recorder = new MediaRecorder(stream);
  recorder.addEventListener("dataavailable", ({ data }) => {
    clearTimeout(limit);
    for (const track of stream.getTracks()) track.stop();
    button.ariaPressed = "false";
    upload(data);
  });
  recorder.start();
  button.ariaPressed = "true";
}

async function upload(audio) {
  const body = new FormData();
  body.set("audio", audio);
  body.set("session_id", session);
  body.set("speak", preference("speak"));
  const wasTaken = await whileAnswering("Listening to your note…", async () => {
    const reply = await (await call("POST", "/voice", body)).json();
    if (!reply.transcript) toast(reply.response);
    if (preference("speak")) speak(reply);
  });
  if (!wasTaken) toast("Your note was not taken.", { stays: true, actions: { "Try again": () => upload(audio) } });
}

// If there is no sound to be had, the receipts on the page stand.
function speak({ speech, spoken }) {
  if (!speech) return window.speechSynthesis?.speak(new SpeechSynthesisUtterance(spoken));
  const bytes = Uint8Array.from(atob(speech), (character) => character.charCodeAt(0));
  const sound = new Audio(URL.createObjectURL(new Blob([bytes], { type: "audio/wav" })));
  sound.play().catch(() => {});
}

button.addEventListener("click", async () => {
  if (recorder?.state === "recording") return recorder.stop();
  button.disabled = true; // while the browser asks for the microphone
  await start().catch((error) => toast(error.message, { problem: true }));
  button.disabled = false;
});
