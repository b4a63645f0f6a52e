// Drawing. Only HTML that the server has sanitised goes into innerHTML; all else is text.

const $ = (id) => document.getElementById(id);
const OUTCOMES = { passed: "✓ right", partial: "◐ partly right", not_attempted: "○ not attempted" };

let parts = [];
let here = null; // the part, its queue and the answer on the screen
let draft = null; // what has been ticked or typed for it, and not yet saved

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const keyButton = (key, text, onclick) =>
  make("button", { onclick }, make("kbd", {}, key), ` ${text}`);
const spaced = (name) => name.replaceAll("_", " ");
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const outcomeOf = ({ outcome, held }) =>
  held ? "? could not be checked" : (OUTCOMES[outcome] ?? `✗ ${spaced(outcome ?? "")}`);
const partOf = (place) => parts.find((p) => p.lesson === place?.lesson && p.cell === place.cell);
const otherExercises = (part) =>
  parts.filter((p) => p.lesson === part.lesson && p.kind !== "question" && p !== part);
const waitingIn = (part) => queues.get(keyOf(part.lesson, part.cell))?.waiting.size ?? part.waiting;

function describe(mark) {
  const score = mark.score === null ? "no score" : `${shown(mark.score)} of ${shown(mark.points)}`;
  const extra = mark.extra ? ` and ${shown(mark.extra)} extra` : "";
  const ticks = mark.items.length ? ` (${plural(mark.items.length, "item")})` : "";
  return `${mark.who} gave ${score}${extra}${ticks}${mark.comment ? `: “${mark.comment}”` : ""}`;
}

function drawAnswer() {
  const { part, queue, answer } = here;
  $("finished").hidden = true;
  $("desk").hidden = false;
  $("question").hidden = !queue.prompt;
  $("prompt").innerHTML = queue.prompt;
  $("guidance").innerHTML = queue.guidance;
  $("answer").innerHTML = answer.html;
  $("verdict").innerHTML = answer.outcome === "passed" ? "" : answer.verdict;
  if (part.kind !== "question") {
    const points = `${shown(answer.share * queue.points)} of ${shown(queue.points)}`;
    $("verdict").prepend(make("h2", {}, `${part.name}: ${outcomeOf(answer)}, ${points}`));
  }
  $("score").placeholder = answer.share === null ? "" : shown(answer.share * queue.points);
  $("position").textContent =
    `Answer ${queue.works.indexOf(answer.work) + 1} of ${queue.works.length}`;
  scrollTo(0, 0);
  drawBoxes();
  drawMark();
  drawName();
  drawNotebook();
}

/** Only a key or a new answer fills the boxes. A reply from the server never does. */
function drawBoxes() {
  const { typed } = draft ?? blankDraft();
  for (const box of ["score", "extra", "comment"]) $(box).value = typed[box];
  $("fault").textContent = "";
}

function drawRubric(ticks) {
  const rubric = rubricOf(here.queue);
  const removed = ticks.filter((tick) => !rubric.some(({ id }) => id === tick.id));
  const rows = [...rubric, ...removed].map((item, index) => {
    const share = ticks.find(({ id }) => id === item.id)?.share;
    const words = make("span", item.html ? { innerHTML: item.html } : { textContent: item.text });
    const points = make(
      "b",
      {},
      `${item.points < 0 ? "−" : "+"}${shown(Math.abs(item.points) * (share ?? 1))}`,
    );
    const onclick = (click) => tick(item, click.shiftKey);
    const key = make("kbd", {}, index < 9 ? index + 1 : "·");
    const box = make("button", { onclick, role: "checkbox" }, key, points, words);
    box.ariaChecked = share === 1 ? "true" : share ? "mixed" : "false";
    const edit = {
      className: "plain",
      onclick: () => editItem(item),
      ariaLabel: "Change this item",
    };
    return make("div", { className: "item" }, box, make("button", edit, "✎"));
  });
  $("rubric").replaceChildren(...rows);
}

function drawMark() {
  drawHeader();
  if (!here) return;
  const { queue, answer } = here;
  const marks = standing(queue, answer);
  drawRubric((draft ?? here.found).items);
  drawDoubts(marks);
  drawHistory(marks);
  $("points").textContent = `of ${shown(queue.points)}`;
  const isSkipped = !draft && queue.waiting.has(answer.work);
  const onward = detourFrom ? "Resume" : isSkipped ? "Skip" : "Next";
  $("next").replaceChildren(`${draft ? `Save, ${onward.toLowerCase()}` : onward} ⏎`);
  $("next").classList.toggle("main", !!draft);
}

function drawDoubts({ mark, conflicts, stale, outside }) {
  const { held } = here.answer;
  const doubts = held ? [[`This may have passed at home: ${held}.`]] : [];
  if (outside) doubts.push([`${describe(mark)}. That is out of range, and is not counted.`]);
  if (stale) doubts.push(["The answer has changed since it was marked."]);
  if (conflicts.length)
    doubts.push([make("b", {}, "Conflict: these marks differ. Choose one, or give your own.")]);
  if (stale || conflicts.length)
    doubts.push([describe(mark), keyButton("k", "Keep", () => choose(mark))]);
  for (const other of conflicts)
    doubts.push([describe(other), keyButton("u", "Use", () => choose(other))]);
  $("doubt").replaceChildren(...doubts.map((line) => make("p", {}, ...line)));
  $("doubt").hidden = !doubts.length;
}

function drawHistory({ mark, history }) {
  $("history").hidden = !history.length;
  $("history").firstChild.textContent = `Marked by ${mark.who || "nobody"} · history`;
  $("history").lastChild.replaceChildren(
    ...history.map((each) => {
      const when =
        each.at &&
        new Date(each.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const notes = [when, each.note, each.state !== "counted" && each.state].filter(Boolean);
      return make("li", {}, [describe(each), ...notes].join(" · "));
    }),
  );
}

function drawHeader() {
  for (const option of $("part").options) {
    const part = parts[option.value];
    const count = waitingIn(part);
    const name = part.kind === "question" ? spaced(part.name) : `${part.name}()`;
    option.text = `${part.lesson.slice(0, 2)} · ${name}${count && part !== here?.part ? ` (${count})` : ""}`;
  }
  const all = parts.reduce((sum, part) => sum + waitingIn(part), 0);
  const own = here ? waitingIn(here.part) : 0;
  $("left").textContent = `${own} left${all > own ? `, ${all} in all` : ""}`;
  if (here) $("part").value = parts.indexOf(here.part);
  const first = parts.reduce((sum, part) => sum + part.waiting, 0);
  $("progress").firstChild.style.width = `${100 * Math.max(0, 1 - all / (first || 1))}%`;
  drawStatus(!all);
}

function drawStatus(isFinished) {
  const count = plural(events.length, "change");
  const unsent = events.length > (storage.read("downloaded") ?? 0);
  const kept = storageFailed
    ? "Do not close this tab"
    : "What you typed is kept here, and you can go on";
  const lost =
    share &&
    storageFailed &&
    "Not saved: this browser stores nothing. Download your marks before you close it.";
  $("unsaved").textContent = lost || (trouble && `Not saved: ${count}. ${trouble} ${kept}.`);
  $("unsaved").hidden = !$("unsaved").textContent;
  $("download").hidden = !share && !trouble;
  $("download").classList.toggle("main", unsent && isFinished);
  if (share)
    $("status").textContent = unsent ? "Kept in this browser" : events.length ? "Downloaded" : "";
  else
    $("status").textContent = trouble
      ? "Not saved"
      : events.length
        ? "Saving…"
        : draft
          ? "Enter saves"
          : "All saved";
}

/** Earlier comments on this part that hold every word typed so far, the commonest first. */
function drawSuggestions() {
  const words = $("comment").value.toLowerCase().split(/\s+/);
  const own = marksIn(here.part);
  const known = new Set([...here.queue.comments, ...own.map(({ after }) => after.comment)]);
  const fitting = [...known].filter(
    (text) =>
      text &&
      text !== $("comment").value &&
      words.every((word) => text.toLowerCase().includes(word)),
  );
  const buttons = fitting
    .slice(0, 6)
    .map((text) =>
      make("button", { className: "plain", tabIndex: -1, onclick: () => reuse(text) }, text),
    );
  $("suggestions").replaceChildren(...buttons);
}
