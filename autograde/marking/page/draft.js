// The mark that is being made for the answer on the screen, and changes to the rubric.

let editing = null; // the rubric item in the dialog

const draftKey = ({ work, cell }) => `draft ${work} ${cell}`;

/** `ruled` says that the marker has decided the score, and not only added to the mark. */
function blankDraft() {
  const { mark } = standing(here.queue, here.answer);
  const typed = { score: shown(mark.score), extra: shown(mark.extra), comment: mark.comment };
  return { read: here.answer.read, before: bareMark(mark), items: mark.items, typed, ruled: false };
}

/** Starts from what is on the screen, which a merge on the server may have left behind. */
function change(update) {
  draft ??= structuredClone(here.found);
  update(draft);
  storage.write(draftKey(here.answer), draft);
  drawMark();
}

function setScore(items, score) {
  change((draft) => {
    Object.assign(draft, { items, score, ruled: true });
    draft.typed.score = shown(score);
  });
  drawBoxes();
}

function tick(item, half) {
  if (!item) return;
  const ticks = (draft ?? here.found).items;
  const share = half ? 0.5 : 1;
  const items = ticks.filter(({ id }) => id !== item.id);
  if (!ticks.some((tick) => tick.id === item.id && tick.share === share)) {
    items.push(bareItem({ ...item, share }));
  }
  const order = rubricOf(here.queue).map(({ id }) => id);
  items.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  setScore(items, items.length ? worth(items, here.queue.points) : null);
}

/** Where any two of three will do, full marks do not say which the student gave. */
function giveAll() {
  const items = rubricOf(here.queue)
    .filter(({ points }) => points > 0)
    .map(bareItem);
  setScore(Math.abs(total(items) - here.queue.points) < 1e-6 ? items : [], here.queue.points);
}

function choose(chosen) {
  if (!chosen) return;
  const mark = under(chosen, rubricOf(here.queue), here.queue.points);
  change((draft) =>
    Object.assign(draft.typed, { extra: shown(mark.extra), comment: mark.comment }),
  );
  setScore(mark.items, mark.score);
}

function reuse(text) {
  $("comment").value = text;
  change((draft) => (draft.typed.comment = text));
}

/** Turns the draft into an event. Returns false if a box holds something that is no mark. */
function save() {
  if (!here || !draft) return true;
  const { queue, answer } = here;
  const { before, typed, ruled } = draft;
  const after = {
    ...before,
    comment: typed.comment.trim(),
    answer: ruled ? draft.read : before.answer,
  };
  for (const [box, most] of [
    ["score", queue.points],
    ["extra", queue.most_extra],
  ]) {
    after[box] = exactly(typed[box], draft[box], before[box]);
    if (after[box] !== before[box] && !(after[box] >= 0 && after[box] <= most)) {
      $("fault").textContent =
        `Not saved: “${typed[box]}” is not a number from 0 to ${shown(most)}.`;
      return false;
    }
  }
  after.items = after.score === null ? [] : draft.items;
  const settles = ruled ? here.conflicts : [];
  if (!same(before, after) || settles.length) {
    const { work, cell } = answer;
    enter({ lesson: queue.lesson, work, cell, read: draft.read, before, after, settles });
    if (!queue.comments.includes(after.comment)) queue.comments.push(after.comment);
  }
  here.conflicts = here.conflicts.filter((id) => !settles.includes(id));
  here.found = { ...draft, before: after, items: after.items, ruled: false };
  draft = null;
  storage.write(draftKey(answer), null);
  $("fault").textContent = "";
  recount(queue, answer.work);
  drawMark();
  return true;
}

function editItem(item) {
  editing = item && bareItem({ ...item, share: 1 });
  $("item-text").value = item?.text ?? "";
  $("item-points").value = shown(item?.points ?? null);
  $("item-remove").hidden = !item;
  $("item-fault").textContent = "";
  $("item").showModal();
}

/** A text of null removes the item. */
function saveItem(text) {
  const { part, queue, answer } = here;
  const points = exactly($("item-points").value, editing?.points);
  $("item-fault").textContent = itemFault(text, points);
  if ($("item-fault").textContent) return;
  const after = { id: editing?.id ?? newId(), text: text ?? "", points, share: 1 };
  enter({ lesson: queue.lesson, cell: queue.cell, out_of: queue.points, before: editing, after });
  $("item").close();
  document.activeElement.blur();
  if (!editing) return tick(after);
  if (!draft) return show(part, queue, answer);
  const score = exactly(draft.typed.score, draft.score, draft.before.score) || 0;
  const mark = under({ ...draft.before, items: draft.items, score }, rubricOf(queue), queue.points);
  if (draft.items.length) setScore(mark.items, mark.score);
  drawMark();
}

function itemFault(text, points) {
  const { queue } = here;
  if (text === "") return "Say what the item is for.";
  if (points === null || !(Math.abs(points) <= queue.points)) {
    return `Give points from −${queue.points} to ${queue.points}.`;
  }
  if (text !== null) return "";
  const known = queue.works.flatMap((work) => answers.get(keyOf(work, queue.cell)) ?? []);
  const marks = [draft ?? here.found, ...known.map((answer) => standing(queue, answer).mark)];
  const isTicked = marks.some(({ items }) => items.some(({ id }) => id === editing.id));
  return isTicked ? "It is ticked in a mark, and so cannot be removed." : "";
}
