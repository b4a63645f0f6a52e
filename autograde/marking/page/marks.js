// The arithmetic of a mark. The server's is the one that counts: see gradebook/history.py.

const FRACTIONS = { "½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅓": " 1/3", "⅔": " 2/3" };

/** 1.5, 1,5, 3/2, 1 1/2 and 1½ are all one and a half. Blank is null, and anything else NaN. */
function parseNumber(typed) {
  const text = typed
    .replace(/[½¼¾⅓⅔]/, (glyph) => FRACTIONS[glyph])
    .replace("−", "-")
    .trim();
  if (!text) return null;
  if (/^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return Number(text.replace(",", "."));
  const [, sign, whole, top, bottom] =
    text.match(/^(-?) *(?:(\d+) +)?(\d+) *\/ *([1-9]\d*)$/) ?? [];
  return top ? rounded((sign ? -1 : 1) * (Number(whole ?? 0) + top / bottom)) : NaN;
}

const rounded = (value, digits = 9) => Number(value.toFixed(digits));
const shown = (value) => (value === null ? "" : String(rounded(value, 3)));
/** A third is shown as 0.333, and stays a third while that text is unchanged. */
const exactly = (typed, ...values) =>
  values.find((value) => typeof value === "number" && shown(value) === typed) ?? parseNumber(typed);
const within = (score, most) => (score > most - 1e-6 ? most : rounded(Math.max(score, 0)));
const total = (items) => items.reduce((sum, item) => sum + item.points * item.share, 0);
const worth = (items, most) => within(total(items), most);
const bareItem = ({ id, text, points, share }) => ({ id, text, points, share });

/** The mark as it stands with today's rubric and points. A typed score moves with its items. */
function under(mark, rubric, points) {
  if (mark.score === null || !points) return { ...mark, points };
  const items = mark.items.map((item) =>
    bareItem({ ...(rubric.find(({ id }) => id === item.id) ?? item), share: item.share }),
  );
  const adjustment = (mark.score - worth(mark.items, mark.points)) * (points / mark.points || 1);
  const score = items.length ? within(worth(items, points) + adjustment, points) : adjustment;
  return { ...mark, items, points, score: rounded(score) };
}

const bareMark = ({ score, extra, comment, items, answer, points }) => ({
  score,
  extra,
  comment,
  items,
  answer,
  points,
});
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** The mark with those of the event's changes that its marker made. */
function changed(mark, { before, after, who, at, id }) {
  const grade = ({ score, items, answer, points }) => ({ score, items, answer, points });
  const result = { ...mark, who, at, id, note: "" };
  if (!same(grade(before), grade(after))) Object.assign(result, grade(after));
  for (const field of ["extra", "comment"]) {
    if (before[field] !== after[field]) result[field] = after[field];
  }
  return result;
}
