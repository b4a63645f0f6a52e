// The keys and buttons, and the start.

let lastDigit = null; // the key just pressed, if it was a digit, and the draft before it

const ACTIONS = {
  Enter: next,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  Backspace: () => setScore([], null),
  0: () => setScore([], 0),
  a: giveAll,
  s: () => typeIn($("score")),
  x: () => typeIn($("extra")),
  c: () => $("comment").focus(),
  i: () => editItem(null),
  e: nextExercise,
  k: () => choose(standing(here.queue, here.answer).mark),
  u: () => choose(standing(here.queue, here.answer).conflicts[0]),
  p: toggleNotebook,
  ...(!share && { n: toggleNames, "/": findStudent }),
};

function typeIn(box) {
  box.focus();
  box.select();
}

/** Returns whether the key means anything. */
function press(key) {
  if (key === "?") {
    $("help").showModal();
  } else if (key === "Escape" && refusals.length) {
    refusals.shift();
    showRefusal();
  } else if (key === "ArrowLeft" && !$("finished").hidden) {
    go(lastShown?.part ?? parts[0], lastShown?.answer.work);
  } else if (key in ACTIONS && here && !refusals.length) {
    ACTIONS[key]();
  } else {
    return false;
  }
  return true;
}

function pressInBox({ key, target }) {
  if (key === "Escape" || (key === "Enter" && target === $("who"))) {
    target.blur();
    return true;
  }
  if (key === "Enter") return press(key);
  if (target !== $("comment") || !["ArrowDown", "ArrowUp"].includes(key)) return false;
  const options = [...$("suggestions").children];
  const at = options.findIndex((option) => option.classList.contains("chosen"));
  const chosen = options[at + (key === "ArrowDown" ? 1 : -1)];
  if (!chosen || (at < 0 && target.selectionEnd < target.value.length)) return false;
  for (const option of options) option.classList.toggle("chosen", option === chosen);
  reuse(chosen.textContent);
  return true;
}

/** A score or a comment that is typed outside its box goes there, and is not taken for keys. */
function pressOnAnswer(event, previous) {
  const { key, code, shiftKey, repeat } = event;
  const rubric = rubricOf(here.queue);
  const isScore = /^[.,]$/.test(key) || (/^[1-9]$/.test(key) && !rubric.length);
  if (isScore || (key === "/" && previous)) {
    if (previous) draft = previous.draft;
    change((draft) => (draft.typed.score = previous?.digit ?? ""));
    drawBoxes();
    $("score").focus();
    return false;
  }
  // By place on the keyboard, since Shift and other layouts give other characters.
  const digit = !/^[/?]$|^Arrow/.test(key) && code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  if (digit) {
    if (repeat) return true;
    lastDigit = { digit, draft: structuredClone(draft) };
    if (digit === "0") return press(digit);
    tick(rubric[digit - 1], shiftKey);
    return true;
  }
  if (!/^\p{L}$/u.test(key)) return press(key);
  const isCapital = event.getModifierState("CapsLock") ? shiftKey : key !== key.toLowerCase();
  if (!isCapital && press(key.toLowerCase())) return true;
  $("comment").focus();
  return false;
}

/** Returns whether the browser should now leave the key alone. */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return false;
  if (key === "Shift" || (key === "Enter" && event.shiftKey)) return false;
  const previous = lastDigit;
  lastDigit = null;
  if (key === "Enter" && event.repeat) return true;
  if (target.matches("button, summary") && ["Enter", " "].includes(key)) return false;
  const dialog = document.querySelector("dialog[open]");
  if (dialog && key === "Enter") dialog.querySelector(".main, #found button")?.click();
  if (dialog) return key === "Enter";
  if (target.matches("select")) return false;
  if (target.matches("input, textarea")) return pressInBox(event);
  return here && !refusals.length ? pressOnAnswer(event, previous) : press(key);
}

function listen() {
  addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
  // A clicked button would keep the focus, and take the next Enter for itself.
  addEventListener("mousedown", (event) => {
    if (event.target.closest("button, summary")) event.preventDefault();
  });
  for (const button of document.querySelectorAll("[data-key]"))
    button.onclick = () => press(button.dataset.key);
  for (const button of document.querySelectorAll("[data-close]"))
    button.onclick = () => button.closest("dialog").close();
  for (const box of ["score", "extra", "comment"]) {
    $(box).oninput = () =>
      here &&
      change((draft) => {
        draft.typed[box] = $(box).value;
        draft.ruled ||= box === "score";
      });
    $(box).onchange = save;
  }
  for (const name of ["focus", "input"])
    $("comment").addEventListener(name, () => here && drawSuggestions());
  $("part").onchange = () => {
    const part = parts[$("part").value];
    detourFrom = null;
    return save() ? go(part) : drawHeader();
  };
  $("who").oninput = () => storage.write("who", $("who").value.trim());
  $("item-save").onclick = () => saveItem($("item-text").value.trim());
  $("item-remove").onclick = () => saveItem(null);
  $("download").onclick = () => {
    if (save()) download();
    drawHeader();
  };
  addEventListener("beforeunload", (event) => {
    if (draft || (events.length && (!share || storageFailed))) event.preventDefault();
  });
  addEventListener("storage", ({ key }) => share && key?.includes(" event ") && catchUp());
}

/** Takes in the events of an earlier visit, or of another tab of a page with no server. */
async function catchUp() {
  adoptStoredEvents();
  for (const part of parts) {
    const works = marksIn(part).map(({ work }) => work);
    if (!works.length) continue;
    const queue = await loadQueue(part);
    await loadAnswers(works, [part.cell]);
    for (const work of works) recount(queue, work);
  }
  if (here && !draft) show(here.part, here.queue, here.answer);
  drawMark();
}

async function start() {
  storage.write("token", settings.token ?? null);
  $("who").value = storage.read("who") || settings.who;
  listen();
  parts = await ask("overview");
  for (const [index, part] of parts.entries()) {
    if (part.lesson !== parts[index - 1]?.lesson)
      $("part").append(make("optgroup", { label: part.title }));
    $("part").lastChild.append(make("option", { value: index }));
  }
  await catchUp();
  const place = storage.read("place");
  const resumed = partOf(place);
  const queue = resumed && (await loadQueue(resumed));
  const isThere = queue && (queue.waiting.has(place.work) || storage.read(draftKey(place)));
  const part = isThere ? resumed : parts.find(waitingIn);
  await (part ? go(part, isThere ? place.work : undefined) : finish());
  send();
}

start().catch((error) => refuse(error.message));
