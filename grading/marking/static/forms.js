
// A form is a mark as it is being typed: its scores are text.

function formOf(mark) {
  const scores = Object.entries(mark.scores).map(([cell, score]) => [cell, String(score ?? "")]);
  return { scores: Object.fromEntries(scores), comment: mark.comment, points: mark.points };
}

/** The mark that a form stands for. Throws an error that says what is wrong with it. */
function markOf(form, item, isWritten) {
  const scores = {};
  for (const cell of item.cells) {
    const text = (form.scores[cell.id] ?? "").trim();
    const score = text ? Number(text.replace(",", ".")) : null;
    const isAllowed = /^(\d+[.,]?\d*|[.,]\d+)$/.test(text) && score <= cell.maximum;
    if (text && !isAllowed && score !== item.mark.scores[cell.id]) {
      throw new Error(`"${text}" is not a number from 0 to ${cell.maximum}.`);
    }
    scores[cell.id] = score;
  }
  if (!isWritten && !form.comment.trim() && Object.values(scores).some((score) => score !== null)) {
    throw new Error("To overrule a test, give the reason as a comment.");
  }
  return { scores, comment: form.comment, points: form.points };
}

function isSameMark(one, other) {
  const plain = (mark) => JSON.stringify([Object.entries(mark.scores).sort(), mark.comment, mark.points]);
  return plain(one) === plain(other);
}

function inWords(mark) {
  const scores = Object.values(mark.scores).filter((score) => score !== null);
  return (scores.join(" + ") || "no score") + (mark.comment ? `, with "${mark.comment}"` : "");
}

/** For each point of the scheme, whether the form gives it. */
function ticksOf(form, question) {
  const fits = form.points.length === question.points.length;
  return question.points.map((_, index) => fits && form.points[index][1]);
}

/** Work that came before the question's points were changed keeps its own maximum. */
function worthOf(point, item, question) {
  return (point.worth * item.cells[0].maximum) / question.maximum;
}

function withTicks(form, ticks, item, question) {
  const [cell] = item.cells;
  const earned = question.points.filter((_, index) => ticks[index]);
  const sum = earned.reduce((total, point) => total + worthOf(point, item, question), 0);
  const score = Math.min(cell.maximum, Number(sum.toFixed(4)));
  const points = question.points.map((point, index) => [point.text, ticks[index]]);
  return { ...form, scores: { [cell.id]: String(score) }, points };
}

function paragraphsOf(comment) {
  return comment.split(/\n\s*\n/).map((text) => text.trim()).filter(Boolean);
}

function withParagraphToggled(form, paragraph) {
  const present = paragraphsOf(form.comment);
  const others = present.filter((text) => text !== paragraph);
  return { ...form, comment: (present.includes(paragraph) ? others : [...others, paragraph]).join("\n\n") };
}
