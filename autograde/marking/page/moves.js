// Going from answer to answer, and back to one whose mark was refused.

let detourFrom = null; // where to return after a look at another part, or at a refused mark
let lastShown = null;
let journey = 0; // counts moves, so that a slow one cannot overtake a later one
const refusals = [];

async function go(part, work) {
  const own = ++journey;
  document.activeElement.blur();
  const left = here;
  here = null; // until the answer is on the screen, no key can mark it
  try {
    const queue = await loadQueue(part);
    work ??= queue.works.find((each) => queue.waiting.has(each)) ?? queue.works[0];
    if (work) await loadAnswers([work], [part.cell]);
    if (own !== journey) return;
    const answer = answers.get(keyOf(work, part.cell));
    if (!answer) return finish();
    show(part, queue, answer);
    fetchAhead(queue, work);
  } catch (error) {
    if (own !== journey) return;
    here = left;
    refuse(`The next answer cannot be fetched. ${error.message}`);
  }
}

function show(part, queue, answer) {
  const conflicts = standing(queue, answer).conflicts.map(({ id }) => id);
  if (part !== lastShown?.part) $("question").open = true;
  lastShown = here = { part, queue, answer, conflicts, waited: queue.waiting.has(answer.work) };
  here.found = blankDraft();
  draft = storage.read(draftKey(answer));
  if (draft && draft.read !== answer.read) {
    draft = {
      ...structuredClone(here.found),
      typed: { ...here.found.typed, comment: draft.typed.comment },
    };
  }
  storage.write("place", { lesson: part.lesson, cell: part.cell, work: answer.work });
  drawAnswer();
}

function finish() {
  here = draft = null;
  $("desk").hidden = true;
  $("finished").hidden = false;
  storage.write("place", null);
  drawHeader();
  lookAgain();
}

/** The page's queues are as it first found them, and work may have been graded since. */
async function lookAgain() {
  const isIdle = () => !share && !$("finished").hidden && !events.length && !refusals.length;
  const now = isIdle() ? await ask("overview").catch(() => []) : [];
  if (isIdle() && now.some((part) => part.waiting)) location.replace(address(""));
}

function step(by) {
  if (!save()) return;
  const { part, queue, answer } = here;
  const work = queue.works[queue.works.indexOf(answer.work) + by];
  detourFrom = null;
  if (work) go(part, work);
}

function next() {
  if (!save()) return;
  if (detourFrom) return goBack();
  const { part, queue, answer, waited } = here;
  const later = queue.works.slice(queue.works.indexOf(answer.work) + 1);
  const work = waited ? later.find((each) => queue.waiting.has(each)) : later[0];
  if (work) return go(part, work);
  const at = parts.indexOf(part) + 1;
  const other = [...parts.slice(at), ...parts.slice(0, at)].find(waitingIn);
  return other ? go(other) : finish();
}

function goBack() {
  const { part, answer } = detourFrom;
  detourFrom = null;
  return go(part, answer.work);
}

function detour(part) {
  if (!save()) return;
  detourFrom ??= here;
  return part && part !== detourFrom.part ? go(part, here.answer.work) : goBack();
}

function nextExercise() {
  const others = otherExercises((detourFrom ?? here).part);
  detour(others[others.indexOf(here.part) + 1]);
}

/** Takes the server's word on an event. */
function receive(reply, event) {
  const part = partOf(event);
  const queue = queues.get(keyOf(event.lesson, event.cell));
  if (queue?.points === reply.queue.points) queue.rubric = reply.queue.rubric;
  for (const answer of reply.answers) {
    answers.set(keyOf(answer.work, answer.cell), answer);
    if (queue) recount(queue, answer.work);
    const isShown = here?.part === part && here?.answer.work === answer.work;
    if (isShown && here.answer.read === answer.read) {
      here.answer = answer;
      if (!draft && !document.activeElement.matches("input, textarea")) {
        here.found = blankDraft();
        drawBoxes();
      }
    }
  }
  if (["saved", "repeated"].includes(reply.status)) return;
  if (!event.work) return refuse(`The rubric item was not changed: ${reply.detail}.`);
  if (reply.status === "conflict") {
    return refuse(
      "Conflict: someone else has marked this answer meanwhile. Both marks are kept.",
      part,
      event.work,
    );
  }
  storage.write(draftKey(event), { read: "", typed: { comment: event.after.comment } });
  const mark = describe({ ...event.after, who: "You" });
  refuse(`Not saved: ${reply.detail}. Here it is as it is now. ${mark}.`, part, event.work);
}

/** Holds the keys until Esc, as they were meant for another answer than the one now shown. */
function refuse(message, part, work) {
  if (refusals.push({ message, part, work }) === 1) showRefusal();
}

async function showRefusal() {
  $("refusal").hidden = !refusals.length;
  $("desk").inert = !!refusals.length;
  if (!refusals.length) return;
  const { message, part, work } = refusals[0];
  $("refusal").firstChild.textContent = message;
  if (!part) return;
  document.querySelector("dialog[open]")?.close();
  if (here && here.answer.work !== work) detourFrom ??= here;
  await go(part, work);
}
