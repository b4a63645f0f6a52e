// What is shown of a student only when asked for: the name, the plots and the code.

let labels = null; // names by work, while they are shown
let notebookOpen = false;

function toggleNames() {
  labels = labels ? null : {};
  drawName();
}

function toggleNotebook() {
  notebookOpen = !notebookOpen;
  drawNotebook();
}

async function drawName() {
  const { part, answer } = here;
  $("name").textContent = "";
  if (!labels) return;
  if (!labels[answer.work]) Object.assign(labels, await ask("labels", { lesson: part.lesson }));
  if (here?.answer.work === answer.work) $("name").textContent = labels?.[answer.work] ?? "";
}

async function drawNotebook() {
  const { part, answer } = here;
  const work = answer.work;
  $("notebook").hidden = !notebookOpen;
  $("exercises").replaceChildren();
  $("cells").replaceChildren();
  if (!notebookOpen) return;
  const others = otherExercises(part);
  const cells = others.map(({ cell }) => cell);
  try {
    const [{ html }] = await Promise.all([ask("notebook", { work }), loadAnswers([work], cells)]);
    if (here?.answer.work !== work || here.part !== part) return;
    $("exercises").replaceChildren(...others.map((other) => exerciseCard(other, work)));
    $("cells").innerHTML = html;
  } catch (error) {
    $("cells").textContent = error.message;
  }
  for (const image of $("cells").querySelectorAll("[data-picture]"))
    image.src = share.pictures[image.dataset.picture];
}

function exerciseCard(part, work) {
  const answer = answers.get(keyOf(work, part.cell));
  if (!answer) return "";
  const mark = eventsFor(answer).reduce(changed, answer.mark);
  const words = ` ${outcomeOf(answer)}${mark.who ? ` · ${describe(mark)}` : ""}`;
  const override = { className: "plain", onclick: () => detour(part) };
  const button = make("button", override, "Override or add extra");
  const summary = make("summary", {}, make("code", {}, part.name), words, button);
  const innerHTML = (answer.outcome === "passed" ? "" : answer.verdict) + answer.html;
  return make("details", { className: "card" }, summary, make("div", { innerHTML }));
}

async function findStudent() {
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const { part, queue } = here;
  $("find-text").value = "";
  $("found").replaceChildren();
  $("find").showModal();
  const names = await ask("labels", { lesson: part.lesson });
  $("find-text").oninput = () => {
    const words = folded($("find-text").value).split(/\s+/);
    const works = queue.works.filter((work) =>
      words.every((word) => folded(names[work] ?? "").includes(word)),
    );
    const visit = (work) => {
      $("find").close();
      if (save()) go(part, work);
    };
    $("found").replaceChildren(
      ...works
        .slice(0, 8)
        .map((work) => make("button", { onclick: () => visit(work) }, names[work])),
    );
  };
  if ($("find-text").value) $("find-text").oninput();
}
