// What the page knows. A marker's events wait in the browser's storage until the server has them;
// a page with no server keeps them for good. What is shown is always the known marks plus those.

const settings = JSON.parse(document.getElementById("settings").textContent);
const share = settings.share; // all the work, in a page that has no server
const AHEAD = 40; // answers fetched before they are needed
const RETRY = 2000; // milliseconds
const PATIENCE = 15000;

const keyOf = (...names) => names.join(" ");
const queues = new Map();
const answers = new Map();
let events = [];
let trouble = ""; // why the last attempt to save failed
let storageFailed = false;
let sending = false;

const storage = {
  prefix: `autograde ${settings.id} `,
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
    } catch {
      storageFailed = true;
    }
  },
  // Each event has its own key, so that two tabs cannot write over each other's.
  events() {
    try {
      const keys = Object.keys(localStorage).filter((key) =>
        key.startsWith(`${this.prefix}event `),
      );
      return keys.map((key) => JSON.parse(localStorage.getItem(key)));
    } catch {
      return [];
    }
  },
};

function adoptStoredEvents() {
  const all = new Map([...storage.events(), ...events].map((event) => [event.id, event]));
  events = [...all.values()].sort((a, b) => a.order - b.order);
}

/** Started again, the server has a new token, which the tab that it opened has stored. */
const address = (method) => `/${method}?token=${storage.read("token") ?? settings.token}`;

async function ask(method, question = {}) {
  if (share) return local[method](question);
  const response = await fetch(address(method), {
    method: "POST",
    body: JSON.stringify(question),
    signal: AbortSignal.timeout(PATIENCE),
  }).catch(() => {
    throw new Error("The server does not answer: run “autograde mark” again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const local = {
  overview: () => share.overview,
  queue: ({ lesson, cell }) => share.queues.find((q) => q.lesson === lesson && q.cell === cell),
  answers: ({ works, cells }) =>
    share.answers.filter(({ work, cell }) => works.includes(work) && cells.includes(cell)),
  notebook: ({ work }) => ({ html: share.notebooks[work] }),
};

async function loadQueue({ lesson, cell }) {
  const key = keyOf(lesson, cell);
  if (!queues.has(key)) {
    const queue = await ask("queue", { lesson, cell });
    if (!queues.has(key)) queues.set(key, { ...queue, waiting: new Set(queue.waiting) });
  }
  return queues.get(key);
}

/** Never replaces an answer, which may be on the screen. */
async function loadAnswers(works, cells) {
  works = works.filter((work) => cells.some((cell) => !answers.has(keyOf(work, cell))));
  for (const answer of works.length ? await ask("answers", { works, cells }) : []) {
    const key = keyOf(answer.work, answer.cell);
    if (!answers.has(key)) answers.set(key, answer);
  }
}

/** If this fails, each answer is asked for again when it is needed. */
function fetchAhead(queue, work) {
  const at = queue.works.indexOf(work);
  const later = [...queue.works.slice(at), ...queue.works.slice(0, at)];
  const near = queue.works.slice(Math.max(0, at - 3), at + 4);
  const next = [...near, ...later.filter((each) => queue.waiting.has(each)).slice(0, AHEAD)];
  const lacking = next.slice(0, AHEAD * 0.75).some((each) => !answers.has(keyOf(each, queue.cell)));
  if (lacking) loadAnswers([...new Set(next)], [queue.cell]).catch(() => {});
}

function rubricOf(queue) {
  const items = new Map(queue.rubric.map((item) => [item.id, item]));
  for (const { lesson, cell, work, after } of events) {
    if (!work && lesson === queue.lesson && cell === queue.cell) {
      const known = items.get(after.id);
      items.set(after.id, { ...after, html: known?.text === after.text ? known.html : undefined });
    }
  }
  return [...items.values()].filter((item) => item.text);
}

const marksIn = (part) => events.filter((event) => event.work && partOf(event) === part);
const eventsFor = ({ work, cell }) => events.filter((e) => e.work === work && e.cell === cell);

/** The answer's mark, with its history and the marks that are in conflict with it. */
function standing(queue, answer) {
  const history = [...answer.history];
  let mark = answer.mark;
  let conflicts = history.filter(({ state }) => state === "conflict");
  for (const event of eventsFor(answer).filter(({ read }) => read === answer.read)) {
    history.push((mark = changed(mark, event)));
    conflicts = conflicts.filter(({ id }) => !event.settles.includes(id));
  }
  const stale = mark.score !== null && mark.answer !== answer.read;
  mark = under(mark, rubricOf(queue), queue.points);
  const { score, extra } = mark;
  const outside = Math.min(score, extra) < 0 || score > queue.points || extra > queue.most_extra;
  return { mark, history, conflicts, stale, outside };
}

function waits(queue, answer) {
  const { mark, conflicts, stale, outside } = standing(queue, answer);
  const isUnmarked = mark.score === null && (answer.share === null || answer.held);
  return isUnmarked || stale || outside || conflicts.length;
}

function recount(queue, work) {
  const answer = answers.get(keyOf(work, queue.cell));
  if (answer && !waits(queue, answer)) queue.waiting.delete(work);
  else if (answer && (!share || local.queue(queue).waiting.includes(work))) queue.waiting.add(work);
}

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function enter(details) {
  const order = Math.max(Date.now(), (events.at(-1)?.order ?? 0) + 1);
  const who = document.getElementById("who").value.trim() || settings.who;
  const event = { ...details, id: newId(), who, at: new Date().toISOString(), order };
  events.push(event);
  storage.write(`event ${event.id}`, event);
  send();
}

/** One request at a time, so that events arrive in the order in which they were made. */
async function send() {
  if (share || sending || !events.length) return;
  sending = true;
  const batch = [...events];
  let replies;
  try {
    replies = await ask("save", { events: batch });
    trouble = "";
  } catch (error) {
    trouble = error.message;
    setTimeout(send, RETRY);
  }
  sending = false;
  if (replies) {
    events = events.filter((event) => !batch.includes(event));
    for (const { id } of batch) storage.write(`event ${id}`, null);
    const sent = new Map(batch.map((event) => [event.id, event]));
    for (const reply of replies) receive(reply, sent.get(reply.id));
    send();
    lookAgain();
  }
  drawMark();
}

function download() {
  const file = new Blob([JSON.stringify({ marks_format: 1, events })], {
    type: "application/json",
  });
  const who = document.getElementById("who").value.replace(/[^\p{L}\p{N}]+/gu, "-");
  const link = {
    href: URL.createObjectURL(file),
    download: `marks-${who}-${settings.id.slice(0, 4)}.json`,
  };
  Object.assign(document.createElement("a"), link).click();
  storage.write("downloaded", events.length);
}
