
// What the keys and buttons do.

const AHEAD = 3; // Answers that are fetched before they are wanted.
/** @type {{name: string, pack: Pack | null}} */
const data = JSON.parse($("data").textContent);
const store = data.pack ? new PackStore(data.name, data.pack) : new ServerStore();
const drafts = new Drafts(data.name, store, received);
/** @type {Shelf<string>} */
const places = new Shelf(`${data.name}/places`);
/** @type {Map<string, Item>} */
const fetched = new Map();
/** @type {Map<string, number>} How often each item has been saved, to tell a fetch that a save overtook. */
const replies = new Map();
/** What the page shows. `entry`, `question` and `item` are missing until the first answer has loaded. */
const now = /** @type {Shown} */ (/** @type {Partial<Shown>} */ ({ overview: [], snippets: [], names: null, notice: "" }));

// Actions run in turn, so that a key typed while an answer loads is not given to the one before.
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let failures = 0;
let waiting = 0;

/** @param {Action} action */
function act(action) {
  const failuresBefore = failures;
  waiting += 1;
  queue = queue
    .then(() => failures === failuresBefore && action())
    .catch((error) => {
      failures += 1;
      tell(messageOf(error));
    })
    .finally(() => (waiting -= 1));
}

/** @param {string} notice */
function tell(notice) {
  now.notice = notice;
  drawStatus();
}

const currentLine = () => /** @type {Line} */ (now.question.items.find((line) => line.id === now.item.id));
// A comment on an earlier version goes out again only if the marker says so.
const savedForm = () => ({ ...formOf(now.item.mark), ...(now.item.isCommentStale && { comment: "" }) });
const currentForm = () => drafts.of(now.item)?.form ?? savedForm();
/** @param {Line} line */
const isLeft = (line) => LEFT.includes(line.state) && !drafts.of(line)?.mark;

/** @param {string} id */
async function fetchItem(id) {
  const before = replies.get(id);
  const item = await store.item(id);
  if (item.id !== id) throw new Error("This answer has another id now, after identify or group. Reload the page.");
  if (replies.get(id) === before) update(item);
}

/** @param {Item} [item] */
function received(item) {
  if (item) {
    replies.set(item.id, (replies.get(item.id) ?? 0) + 1);
    update(item);
  }
  if (now.item) drawForm();
  else drawStatus();
}

/** @param {Item} item */
function update(item) {
  fetched.set(item.id, item);
  const line = now.question?.items.find(({ id }) => id === item.id);
  if (line && (line.state !== item.state || !isSameMark(line.mark, item.mark))) {
    Object.assign(line, { state: item.state, mark: item.mark });
    drawLine(line);
    drawOverview();
  }
  if (now.item?.id === item.id && now.item.version !== item.version) {
    const isSameWork = now.item.work === item.work;
    now.item = item;
    if (isSameWork) [drawWork, drawForm].forEach((draw) => draw());
    else drawItem();
  }
}

/** @param {Entry} entry @param {string | null} [itemId] */
async function goTo(entry, itemId, { replace = false } = {}) {
  const isListed = entry === now.entry && (!itemId || now.question.items.some(({ id }) => id === itemId));
  const question = isListed ? now.question : await store.question(entry.id);
  const { items } = question;
  const line = items.find(({ id }) => id === itemId) ?? items.find(isLeft) ?? items[0];
  const wanted = [line.id, ...line.twins];
  const wasFetched = fetched.has(line.id);
  await Promise.all(wanted.filter((id) => !fetched.has(id)).map(fetchItem));
  const [item, ...twins] = wanted.flatMap((id) => fetched.get(id) ?? []);
  const isNew = question !== now.question;
  Object.assign(now, { entry, question, item, twins, notice: "" });
  if (isNew) {
    now.snippets = commonestComments(items);
    drawQuestion();
  }
  $("problem").textContent = "";
  leaveField();
  drawItem();
  document.querySelectorAll("main, aside").forEach((pane) => pane.scrollTo(0, 0));
  const link = linkTo(entry.id, item.id);
  if (location.hash !== link) history[replace ? "replaceState" : "pushState"](null, "", link);
  places.set("last", link);
  const coming = [...following().filter(isLeft).slice(0, AHEAD), ...following().slice(0, 1)];
  const ahead = coming.flatMap(({ id, twins }) => [id, ...twins]).filter((id) => !fetched.has(id));
  for (const id of new Set(wasFetched ? [item.id, ...ahead] : ahead)) fetchItem(id).catch(() => {});
}

/** @param {Line[]} lines */
function commonestComments(lines) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const text of lines.flatMap((line) => paragraphsOf(line.mark.comment))) {
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_SNIPPETS).map(([text]) => text);
}

/** The other answers to this question, beginning after the present one. */
function following() {
  const { items } = now.question;
  const index = items.indexOf(currentLine());
  return [...items.slice(index + 1), ...items.slice(0, index)];
}

/** @param {Form} form */
function change(form) {
  drafts.put(now.item, form);
  $("problem").textContent = "";
  drawForm();
}

/** @param {boolean[]} ticks */
function setTicks(ticks) {
  if (ticks.length) change(withTicks(currentForm(), ticks, now.item, now.question));
}

/** @param {number} index */
function tick(index) {
  const ticks = ticksOf(currentForm(), now.question);
  if (index < ticks.length) setTicks(ticks.map((isOn, other) => isOn !== (other === index)));
}

/** @param {boolean} isOn */
function tickAll(isOn) {
  setTicks(now.question.points.map(() => isOn));
}

/**
 * A typed score says nothing about which points were earned.
 * @param {string} cell @param {string} text
 */
function typeScore(cell, text) {
  const form = currentForm();
  change({ ...form, scores: { ...form.scores, [cell]: text }, points: [] });
}

/** @param {number} index */
function reuse(index) {
  if (now.snippets[index]) change(withParagraphToggled(currentForm(), now.snippets[index]));
}

function undo() {
  drafts.withdraw(now.item, savedForm());
  $("problem").textContent = "";
  drawForm();
}

/**
 * Puts another mark into the form. What was typed there is set aside.
 * @param {Form} form
 */
function use(form) {
  drafts.withdraw(now.item, form);
  change(form);
}

/** @param {Draft} draft */
function dismiss(draft) {
  drafts.withdraw({ id: draft.item });
  drawStatus();
}

/** Saves what was typed, and says whether the marker may go on. */
function finish() {
  const { item } = now;
  const draft = item && drafts.of(item);
  if (!draft || draft.mark) return true;
  let mark;
  try {
    mark = markOf(draft.form, item, now.entry.isWritten);
  } catch (error) {
    $("problem").textContent = `Not saved. ${messageOf(error)}`;
    $("problem").scrollIntoView({ block: "nearest" });
    return false;
  }
  const changesNothing = isSameMark(mark, item.mark) && !isToConfirm(item) && !draft.replaces.length;
  if (changesNothing) undo();
  else save(draft.form, mark);
  return true;
}

/** @param {Form} form @param {Mark} mark */
function save(form, mark) {
  const { item } = now;
  // Saving ends a dispute, and it overwrites the saved comment.
  for (const rival of item.rivals) drafts.setAside(item, formOf(rival.mark));
  if (!mark.comment.includes(item.mark.comment)) drafts.setAside(item, formOf(item.mark));
  drafts.put(item, form, mark);
  now.snippets = [...new Set([...now.snippets, ...paragraphsOf(mark.comment)])];
  drawForm();
}

async function goOn() {
  if (!finish()) return;
  const next = following().find(isLeft);
  if (next) return goTo(now.entry, next.id);
  const elsewhere = now.overview.find((entry) => entry.left && entry !== now.entry);
  if (elsewhere) return goTo(elsewhere);
  leaveField();
  if (isLeft(currentLine())) return tell("This is the only answer that is left.");
  tell(data.pack ? "That was the last. Press Download my marks, and send that file back." : "That was the last.");
  if (!data.pack) drafts.send().then(lookForMore).catch(() => {});
}

/** Late work may have been graded meanwhile. The page stays where it is, since the marker may be typing. */
async function lookForMore() {
  const isMore = (await store.overview()).some(({ left }) => left);
  if (!isMore || drafts.all.length || now.overview.some(({ left }) => left)) return;
  $("left").textContent = "More answers have arrived";
  tell("More answers have arrived since you opened this page. Reload the page to mark them.");
}

/** @param {number} direction */
function step(direction) {
  const next = following().filter(({ id }) => !$(id).hidden).at(direction > 0 ? 0 : -1);
  return finish() && next && goTo(now.entry, next.id);
}

/** Confirms the saved mark, which the box names, whatever has been typed into the form. */
function keep() {
  if (!isToConfirm(now.item)) return;
  const form = formOf(now.item.mark);
  drafts.withdraw(now.item, form);
  save(form, now.item.mark);
  return goOn();
}

/** Saves the form on the item as it is now, in place of a mark that was given elsewhere. */
function insist() {
  drafts.setAside(now.item, formOf(now.item.mark));
  use(currentForm());
  finish();
}

/** @param {string} hash */
function openLink(hash, { resume = false } = {}) {
  const place = new URLSearchParams(hash.slice(1));
  const named = now.overview.find(({ id }) => id === place.get("question"));
  const due = now.overview.find(({ left }) => left);
  const entry = (resume && !named?.left ? due : named) ?? named ?? due ?? now.overview[0];
  if (!entry) return tell("Nothing has been handed in yet.");
  return goTo(entry, place.get("item"), { replace: true });
}

async function download() {
  if (!finish()) return;
  await drafts.send();
  const marks = store instanceof PackStore ? store.marks.values() : drafts.edits();
  const file = new Blob([JSON.stringify({ format: FORMAT, marks }, null, 1)], { type: "application/json" });
  make("a", { href: URL.createObjectURL(file), download: `marks-${data.name}.json` }).click();
  if (store instanceof PackStore) store.sent.set("ids", marks.map(({ id }) => id));
  drawStatus();
}

/** @param {PackStore} pack @param {File} file */
async function load(pack, file) {
  const notice = pack.load(await file.text().then(JSON.parse).catch(() => null));
  $("file").value = "";
  fetched.clear();
  now.overview = await store.overview();
  await openLink("");
  tell(notice);
}

function leaveField() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** @param {HTMLInputElement | HTMLTextAreaElement | null} field */
function focusOn(field) {
  field?.focus();
  field?.setSelectionRange(field === $("comment") ? field.value.length : 0, field.value.length);
}

/** @type {Record<string, Action>} */
const KEYS = {
  enter: goOn,
  arrowright: () => step(1),
  arrowleft: () => step(-1),
  a: () => tickAll(true),
  0: () => tickAll(false),
  c: () => focusOn($("comment")),
  s: () => focusOn($("scores").querySelector("input")),
  k: keep,
  u: undo,
  ...Object.fromEntries([..."123456789"].map((key, index) => [key, () => tick(index)])),
  ...Object.fromEntries([...SNIPPET_KEYS].map((key, index) => [key, () => reuse(index)])),
};

/**
 * What a key does while `target` has the focus, unless that is the browser's to say.
 * @param {KeyboardEvent} event @param {Element} target
 */
function actionOf(event, target) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  // A French keyboard has its digits on Shift, so they are known by their place.
  const key = /^Digit\d$/.test(event.code) ? event.code.slice(-1) : event.key.toLowerCase();
  if (key === "escape") return leaveField;
  const isOurs =
    key === "enter"
      ? hasModifier || !target.matches("textarea, button, a, summary, #find")
      : !hasModifier && !target.matches("textarea, select, input:not([type=checkbox])");
  const isMeant = !event.isComposing && (!event.repeat || key.startsWith("arrow"));
  return isOurs && isMeant && now.item && Object.hasOwn(KEYS, key) && KEYS[key];
}

/**
 * A key that was typed while an answer loaded goes where the focus is by now.
 * @param {KeyboardEvent} event
 */
function replay(event) {
  const action = actionOf(event, document.activeElement ?? document.body);
  if (action) return action();
  if (event.key === "Backspace") document.execCommand("delete");
  else if (event.key === "Enter") document.execCommand("insertLineBreak");
  else if (event.key.length === 1) document.execCommand("insertText", false, event.key);
}

addEventListener("keydown", (event) => {
  const isTyped = /^(.|Enter|Backspace|Escape)$/.test(event.key) && !event.ctrlKey && !event.metaKey;
  const action = actionOf(event, /** @type {Element} */ (event.target));
  if (!action && !(waiting && isTyped)) return;
  event.preventDefault();
  act(action && !waiting ? action : () => replay(event));
});
// A click leaves the keys where they were, so that Enter still goes on.
addEventListener("mousedown", (event) => {
  if (event.target instanceof Element && event.target.closest("button, a, summary")) event.preventDefault();
});
addEventListener("popstate", () => {
  const { hash } = location;
  act(() => (finish(), openLink(hash)));
});
addEventListener("focus", () => now.item && fetchItem(now.item.id).catch(() => {}));
addEventListener("beforeunload", (event) => {
  if (savingStatus()[1]) event.preventDefault();
});
$("comment").oninput = () => change({ ...currentForm(), comment: $("comment").value });
$("find").oninput = () => now.question?.items.forEach(drawLine);
$("question").onchange = () => {
  const entry = now.overview.find(({ id }) => id === $("question").value);
  act(() => (entry && finish() ? goTo(entry) : drawOverview()));
};
$("next").onclick = () => act(goOn);
onClick($("undo"), undo);
$("download").onclick = () => act(download);
if (store instanceof PackStore) {
  $("load").onclick = () => $("file").click();
  $("file").onchange = () => {
    const file = $("file").files?.[0];
    act(() => file && finish() && load(store, file));
  };
} else {
  $("names").onchange = () =>
    act(async () => {
      now.names = $("names").checked ? await store.names() : null;
      [drawQuestion, drawItem].forEach((draw) => draw());
    });
}
act(async () => {
  await drafts.findItems();
  await drafts.send();
  now.overview = await store.overview();
  await openLink(location.hash || places.get("last") || "", { resume: !location.hash });
});
