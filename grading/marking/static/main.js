
// What the keys and buttons do.

const AHEAD = 3; // Answers that are fetched before they are wanted.
const data = JSON.parse($("data").textContent);
const store = data.pack ? new PackStore(data.name, data.pack) : new ServerStore();
const drafts = new Drafts(data.name, store, received);
const places = new Shelf(`${data.name}/places`);
const fetched = new Map();
const replies = new Map(); // How often each item has been saved, to tell a fetch that a save overtook.
const now = { overview: [], entry: null, question: null, item: null, twins: [], snippets: [], names: null, notice: "" };

// Actions run in turn, so that a key typed while an answer loads is not given to the one before.
let queue = Promise.resolve();
let failures = 0;
let waiting = 0;

function act(action) {
  const failuresBefore = failures;
  waiting += 1;
  queue = queue
    .then(() => failures === failuresBefore && action())
    .catch((error) => {
      failures += 1;
      tell(error.message);
    })
    .finally(() => (waiting -= 1));
}

function tell(notice) {
  now.notice = notice;
  drawStatus();
}

const currentLine = () => now.question.items.find((line) => line.id === now.item.id);
// A comment on an earlier version goes out again only if the marker says so.
const savedForm = () => ({ ...formOf(now.item.mark), ...(now.item.isCommentStale && { comment: "" }) });
const currentForm = () => drafts.of(now.item)?.form ?? savedForm();
const isLeft = (line) => LEFT.includes(line.state) && !drafts.of(line)?.mark;

async function fetchItem(id) {
  const before = replies.get(id);
  const item = await store.item(id);
  if (replies.get(id) === before) update(item);
  return fetched.get(id);
}

function received(id, item) {
  if (item) {
    replies.set(id, (replies.get(id) ?? 0) + 1);
    update(item);
  }
  if (now.item?.id === id) drawForm();
  else drawStatus();
}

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

async function open(questionId, itemId, { replace = false } = {}) {
  const entry = now.overview.find(({ id }) => id === questionId);
  const question = entry === now.entry ? now.question : await store.question(questionId);
  const { items } = question;
  const line = items.find(({ id }) => id === itemId) ?? items.find(isLeft) ?? items[0];
  const wanted = [line.id, ...line.twins];
  const wasFetched = fetched.has(line.id);
  await Promise.all(wanted.filter((id) => !fetched.has(id)).map(fetchItem));
  const [item, ...twins] = wanted.map((id) => fetched.get(id));
  const isNew = question !== now.question;
  Object.assign(now, { entry, question, item, twins, notice: "" });
  if (isNew) {
    now.snippets = commonestComments(items);
    drawQuestion();
  }
  $("problem").textContent = "";
  document.activeElement?.blur();
  drawItem();
  document.querySelectorAll("main, aside").forEach((pane) => pane.scrollTo(0, 0));
  const link = linkTo(questionId, item.id);
  if (location.hash !== link) history[replace ? "replaceState" : "pushState"](null, "", link);
  places.set("last", link);
  const coming = [...following().filter(isLeft).slice(0, AHEAD), ...following().slice(0, 1)];
  const ahead = coming.flatMap(({ id, twins }) => [id, ...twins]).filter((id) => !fetched.has(id));
  for (const id of new Set(wasFetched ? [item.id, ...ahead] : ahead)) fetchItem(id).catch(() => {});
}

function commonestComments(lines) {
  const counts = new Map();
  for (const text of lines.flatMap((line) => paragraphsOf(line.mark.comment))) {
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MOST_SNIPPETS);
}

/** The other answers to this question, beginning after the present one. */
function following() {
  const { items } = now.question;
  const index = items.indexOf(currentLine());
  return [...items.slice(index + 1), ...items.slice(0, index)];
}

function change(form) {
  drafts.put(now.item, form);
  $("problem").textContent = "";
  drawForm();
}

function setTicks(ticks) {
  if (ticks.length) change(withTicks(currentForm(), ticks, now.item, now.question));
}

function tick(index) {
  const ticks = ticksOf(currentForm(), now.question);
  if (index < ticks.length) setTicks(ticks.map((isOn, other) => isOn !== (other === index)));
}

function tickAll(isOn) {
  setTicks(now.question.points.map(() => isOn));
}

/** A typed score says nothing about which points were earned. */
function typeScore(cell, text) {
  const form = currentForm();
  change({ ...form, scores: { ...form.scores, [cell]: text }, points: [] });
}

function reuse(index) {
  if (now.snippets[index]) change(withParagraphToggled(currentForm(), now.snippets[index]));
}

function undo() {
  drafts.drop(now.item.id);
  $("problem").textContent = "";
  drawForm();
}

/** Saves what was typed, and says whether the marker may go on. */
function finish({ confirm = false, rebase = false } = {}) {
  const draft = now.item && drafts.of(now.item);
  if (!confirm && (!draft || draft.mark)) return true;
  const form = currentForm();
  let mark;
  try {
    mark = markOf(form, now.item, now.entry.isWritten);
  } catch (error) {
    $("problem").textContent = `Not saved. ${error.message}`;
    $("problem").scrollIntoView({ block: "nearest" });
    return false;
  }
  const isSame = isSameMark(mark, now.item.mark) && !drafts.isSending;
  if (isSame && !confirm && !LEFT.slice(1).includes(now.item.state)) drafts.drop(now.item.id);
  else drafts.put(now.item, form, { mark, rebase });
  now.snippets = [...new Set([...now.snippets, ...paragraphsOf(mark.comment)])];
  drawForm();
  return true;
}

async function goOn() {
  if (!finish()) return;
  const next = following().find(isLeft);
  if (next) return open(now.entry.id, next.id);
  const elsewhere = now.overview.find((entry) => entry.left && entry !== now.entry);
  if (elsewhere) return open(elsewhere.id);
  document.activeElement?.blur();
  if (isLeft(currentLine())) return tell("This is the only answer that is left.");
  tell(data.pack ? "That was the last. Press Download my marks, and send that file back." : "That was the last.");
}

function step(direction) {
  const next = following().filter(({ id }) => !$(id).hidden).at(direction > 0 ? 0 : -1);
  return finish() && next && open(now.entry.id, next.id);
}

function keep() {
  if (!LEFT.slice(1).includes(now.item.state)) return;
  if (!drafts.of(now.item)) change(formOf(now.item.mark));
  return finish({ confirm: true }) && goOn();
}

function insist() {
  finish({ confirm: true, rebase: true });
}

function openLink(hash, { resume = false } = {}) {
  const place = new URLSearchParams(hash.slice(1));
  const named = now.overview.find(({ id }) => id === place.get("question"));
  const due = now.overview.find(({ left }) => left);
  const entry = (resume && !named?.left ? due : named) ?? named ?? due ?? now.overview[0];
  if (!entry) return tell("Nothing has been handed in yet.");
  return open(entry.id, place.get("item"), { replace: true });
}

async function download() {
  if (!finish()) return;
  await drafts.send();
  const marks = data.pack ? store.marks.values() : drafts.finished().map(editOf);
  const file = new Blob([JSON.stringify({ format: FORMAT, marks }, null, 1)], { type: "application/json" });
  make("a", { href: URL.createObjectURL(file), download: `marks-${data.name}.json` }).click();
  store.sent?.set("ids", marks.map(({ id }) => id));
  drawStatus();
}

async function load(file) {
  const notice = store.load(await file.text().then(JSON.parse).catch(() => null));
  $("file").value = "";
  fetched.clear();
  now.overview = await store.overview();
  await openLink("");
  tell(notice);
}

function focusOn(field) {
  field.focus();
  field.setSelectionRange(field === $("comment") ? field.value.length : 0, field.value.length);
}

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

/** What a key does while `target` has the focus, unless that is the browser's to say. */
function actionOf(event, target) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  // A French keyboard has its digits on Shift, so they are known by their place.
  const key = /^Digit\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
  if (key === "escape") return () => target.blur();
  const isOurs =
    key === "enter"
      ? hasModifier || !target.matches("textarea, button, a, summary, #find")
      : !hasModifier && !target.matches("textarea, select, input:not([type=checkbox])");
  const isMeant = !event.isComposing && (!event.repeat || key.startsWith("arrow"));
  return isOurs && isMeant && now.item && Object.hasOwn(KEYS, key) && KEYS[key];
}

/** A key that was typed while an answer loaded goes where the focus is by now. */
function replay(event) {
  const action = actionOf(event, document.activeElement);
  if (action) return action();
  if (event.key === "Backspace") document.execCommand("delete");
  else if (event.key === "Enter") document.execCommand("insertLineBreak");
  else if (event.key.length === 1) document.execCommand("insertText", false, event.key);
}

addEventListener("keydown", (event) => {
  const isTyped = /^(.|Enter|Backspace|Escape)$/.test(event.key) && !event.ctrlKey && !event.metaKey;
  const action = actionOf(event, event.target);
  if (!action && !(waiting && isTyped)) return;
  event.preventDefault();
  act(waiting ? () => replay(event) : action);
});
// A click leaves the keys where they were, so that Enter still goes on.
addEventListener("mousedown", (event) => event.target.closest("button, a, summary") && event.preventDefault());
addEventListener("popstate", () => {
  const { hash } = location;
  act(() => (finish(), openLink(hash)));
});
addEventListener("focus", () => now.item && fetchItem(now.item.id).catch(() => {}));
addEventListener("beforeunload", (event) => {
  if (drafts.all().length || (store.marks?.unkept.size && store.unsent())) event.preventDefault();
});
$("comment").oninput = () => change({ ...currentForm(), comment: $("comment").value });
$("find").oninput = () => now.question?.items.forEach(drawLine);
$("question").onchange = ({ target: { value } }) => act(() => (finish() ? open(value) : drawOverview()));
$("next").onclick = () => act(goOn);
$("undo").onclick = () => act(undo);
$("download").onclick = () => act(download);
if (data.pack) {
  $("load").onclick = () => $("file").click();
  $("file").onchange = ({ target: { files } }) => act(() => finish() && load(files[0]));
} else {
  $("names").onchange = () =>
    act(async () => {
      now.names = $("names").checked ? await store.names() : null;
      [drawQuestion, drawItem].forEach((draw) => draw());
    });
}
act(async () => {
  await drafts.send();
  now.overview = await store.overview();
  await openLink(location.hash || places.get("last") || "", { resume: !location.hash });
});
