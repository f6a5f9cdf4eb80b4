import { act, ask, onSubmit, request, state, watch } from "./api.js";
import { button, byId, clock, empty, h, icon, note, sentence, setText, showEach, showOne } from "./dom.js";
import { peakOf, thumbnail } from "./plot.js";

const VERDICTS = {
  good: ["Good", "good"],
  "more takes": ["One more take", ""],
  "odd take": ["Odd take", "warn"],
  confusable: ["May be confused", "warn"],
  "like everyday": ["May fire by accident", "warn"],
};
const undoable = { undoable: true };

const teach = (name, takes) => act("teach", { name, takes });

function rename(old) {
  const field = h("input", { name: "new", value: old, maxlength: 100, required: true, autocomplete: "off" });
  ask(`Rename “${old}”`, h("label", "New name", field), "Rename", (form) => form.new === old || request("rename", { old, new: form.new }));
  field.select();
}

function gestureTile({ name, count, takes, advice }) {
  const [verdict, tone] = VERDICTS[advice[0]?.kind] ?? VERDICTS.good;
  const peak = peakOf(takes.map(({ trace }) => trace));
  const takeTile = ({ id, number, odd, seconds, trace }) =>
    h(
      `li.${odd ? "odd" : ""}`,
      thumbnail(trace, peak),
      h("span", `Take ${number} · ${seconds.toFixed(1)} s`),
      button("tool", icon("close"), () => act("forget_take", { take: id }, undoable), `Delete take ${number} of ${name}`),
    );
  return h(
    "article.card.stack",
    h("div.row", h("h3", name), h(`span.pill.${tone}`, verdict)),
    h("ul.takes", takes.map(takeTile)),
    count > takes.length && h("p.soft.small", `And ${count - takes.length} earlier.`),
    advice.filter(({ kind }) => kind !== "good").map(({ kind, message }) => note(kind === "more takes" ? "info" : "warn", message)),
    h(
      "div.row.foot",
      button("", [icon("plus"), "Add a take"], () => teach(name, 1), `Add a take of ${name}`),
      button("tool", icon("pencil"), () => rename(name), `Rename ${name}`),
      button("tool", icon("bin"), () => act("forget", { name }, undoable), `Delete ${name}`),
    ),
  );
}

function lessonCard({ kind, name, wanted }) {
  const idea = Object.hasOwn(state.catalogue.strokes, name ?? "") && state.catalogue.strokes[name];
  return h(
    "div.card.lesson.stack",
    { tabindex: -1, role: "group", "aria-labelledby": "lesson-title" },
    h("div.row.spread", h("h2", { id: "lesson-title" }, kind === "teach" ? `Teaching “${name}”` : "Calibrating"), h("span.soft", { id: "lesson-count" })),
    h("progress", { id: "lesson-progress", max: wanted, "aria-labelledby": "lesson-title" }),
    h("p.instruction", { id: "lesson-say", role: "status" }),
    h("div", { id: "lesson-problem", role: "alert" }),
    h(
      "div.row.spread",
      idea ? h("p.row.soft", icon(`draw ${name}`), `An idea: ${idea}.`) : h("p.soft", "No gesture fires meanwhile."),
      h(
        "div.row",
        kind === "calibrate" && button("quiet", "Discard", () => act("finish", { keep: false })),
        h("button", { id: "lesson-end", type: "button", onclick: () => act("finish") }),
        idea && state.source.kind === "simulator" && button("primary", "Simulate it", () => act("perform", { act: name })),
      ),
    ),
  );
}

watch(["lesson", "catalogue", "source"], ({ lesson }) => {
  const before = byId("lesson").firstChild;
  showOne(byId("lesson"), lesson && { kind: lesson.kind, name: lesson.name, wanted: lesson.wanted }, lessonCard);
  byId("new-gesture").hidden = Boolean(lesson);
  if (!lesson) return before && setText("announcer", `${before.querySelector("h2").textContent} is finished.`);
  const { kind, made, wanted, say, problem, enough = true } = lesson;
  byId("lesson-progress").value = made;
  setText("lesson-count", kind === "teach" ? `Take ${Math.min(made + 1, wanted)} of ${wanted}` : `${clock(made)} of ${clock(wanted)}`);
  setText("lesson-say", say ?? "Go about your ordinary business with the sensor, and make none of your gestures.");
  setText("lesson-end", kind === "calibrate" ? "Finish early" : made ? "That will do" : "Cancel");
  byId("lesson-end").disabled = !enough;
  showOne(byId("lesson-problem"), problem, (text) => note("warn", sentence(text)));
  if (byId("lesson").firstChild !== before) {
    byId("lesson").firstChild.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});

watch(["set", "catalogue"], ({ set, catalogue }) => {
  const ideas = Object.keys(catalogue.strokes).filter((idea) => !set.gestures.some(({ name }) => name === idea));
  const chip = (name) => button("chip", [icon(`draw ${name}`), name], () => teach(name, 2), `Teach ${name}`);
  showEach(byId("ideas"), ideas.length ? ["", ...ideas] : [], (name) => (name ? chip(name) : h("p.soft.small", "Or pick a command. The on-screen player obeys these at once:")));
  showEach(byId("gestures"), [...set.gestures].reverse(), gestureTile, () =>
    empty("No gestures yet", "Each take will be drawn here, with advice on it. It works at once: there is nothing to train."),
  );
});

onSubmit("new-gesture", async () => {
  if (await teach(byId("name").value, 2)) byId("name").value = "";
});
