import { act, state, watch } from "./api.js";
import { button, byId, h, icon, note, sentence, setText, showEach } from "./dom.js";
import { drawSignal } from "./plot.js";

const STATES = {
  receiving: ["Live", "good"],
  names: ["Names only", "good"],
  waiting: ["Waiting", ""],
  silent: ["Silent", "warn"],
  lost: ["Not connected", "bad"],
  ended: ["Stopped", ""],
};
const NAMES = { phone: "Phone", simulator: "Simulated sensor" };

function facts(source) {
  if (source.state === "silent") {
    return [["warn", source.kind === "phone" ? "The phone has gone quiet. Wake it, and bring its page to the front." : "The sensor has stopped sending."]];
  }
  if (source.state === "names") return [["", "The board recognises gestures by itself, and sends their names. What you teach or tune here reaches it with a new download."]];
  if (source.state === "lost") return [["bad", source.status]];
  if (source.state !== "receiving") return [["", source.status]];
  const counts = ["dropped", "clipped", "ignored"].filter((kind) => source[kind]).map((kind) => `${source[kind].toLocaleString()} ${kind}`);
  const summary = [source.rate && `${source.rate} Hz`, source.gyro ? "with gyroscope" : "no gyroscope", source.button ? "button" : "hands-free"];
  return [["", [...summary, ...counts].filter(Boolean).join(" · ")], ...(source.kind === "other" ? [["", sentence(source.units)]] : [])];
}

function handButton({ name, how, now }) {
  const text = [icon(`draw ${name}`), h("span", name === "everyday" ? "fidget" : name)];
  return button(now ? "now" : "", text, () => act("perform", { act: name }), `Simulate ${text[1].textContent}: ${how}`);
}

watch(["source", "catalogue", "cancelled"], ({ source, catalogue, cancelled }) => {
  const [word, tone] = STATES[source.state];
  setText("sensor-name", NAMES[source.kind] ?? source.address.split("?")[0]);
  setText("sensor-state", word);
  byId("sensor-state").className = `pill ${tone}`;
  byId("signal").classList.toggle("stale", source.state !== "receiving");
  const lines = [...facts(source), ...[cancelled, ...source.advice].filter(Boolean).map((text) => ["warn", text])];
  showEach(byId("health"), lines, ([kind, text]) => (kind ? note(kind, text) : h("p.soft", text)));
  const acts = source.kind === "simulator" ? Object.entries({ ...catalogue.strokes, [catalogue.postures.pose]: "a pose to hold", [catalogue.postures.dial]: "a dial to turn", everyday: "ten seconds of ordinary movement" }) : [];
  showEach(byId("hand"), acts.map(([name, how]) => ({ name, how, now: name === source.act })), handButton);
});

let points = [];
let drawing;

watch(["signal"], ({ signal }) => {
  points = [...points, ...signal.points];
  points = points.slice(Math.max(points.length - signal.keeps, 0));
});

watch(["signal", "source"], () => {
  cancelAnimationFrame(drawing); // a hidden page draws nothing, and would have every frame to draw when it comes back
  drawing = requestAnimationFrame(() => {
    byId("no-signal").hidden = points.length > 0 || state.source.state === "names";
    drawSignal(byId("signal"), state.signal.seconds, points);
  });
});
