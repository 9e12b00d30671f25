
// Draws `now`, which main.js keeps. Only HTML that the grader has made safe goes through `html`.

const SNIPPET_KEYS = "qwert";
const MOST_SNIPPETS = 30;
const $ = (id) => document.getElementById(id);

function make(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "html") node.innerHTML = value;
    else if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

function button(text, key, action, attributes = {}) {
  return make("button", { onclick: () => act(action), ...attributes }, text, key && " ", key && make("kbd", {}, key));
}

function box(kind, ...parts) {
  return make("div", { class: `box ${kind}` }, make("p", {}, ...parts));
}

function nameOf({ id, label }) {
  return now.names?.[id.split("/")[0]] ?? label;
}

function linkTo(question, item) {
  return `#${new URLSearchParams({ question, item })}`;
}

function drawQuestion() {
  $("prompt").hidden = !now.question.prompt;
  $("prompt").lastElementChild.innerHTML = now.question.prompt;
  $("preamble").innerHTML = now.question.preamble;
  const rows = now.question.items.map((line) => make("a", { id: line.id, href: linkTo(now.entry.id, line.id) }));
  $("list").replaceChildren(...rows);
  now.question.items.forEach(drawLine);
  drawOverview();
}

function drawLine(line) {
  const scores = Object.values(line.mark.scores).filter((score) => score !== null);
  const state = line.state === "marked" ? `marked ${scores.join(" + ")}` : line.state;
  const row = $(line.id);
  row.replaceChildren(make("span", { title: nameOf(line) }, nameOf(line)), make("span", {}, state, line.nTwins && ", similar"));
  row.classList.toggle("left", LEFT.includes(line.state));
  row.hidden = !`${line.label} ${row.textContent}`.toLowerCase().includes($("find").value.trim().toLowerCase());
}

function drawOverview() {
  now.entry.left = now.question.items.filter((line) => LEFT.includes(line.state)).length;
  const groups = new Map(now.overview.map(({ lesson }) => [lesson, make("optgroup", { label: lesson })]));
  for (const { id, lesson, part, isWritten, left } of now.overview) {
    const title = `${lesson}: ${part}${isWritten ? "" : " (code)"}${left ? `, ${left} left` : ""}`;
    groups.get(lesson).append(make("option", { value: id }, title));
  }
  $("question").replaceChildren(...groups.values());
  $("question").value = now.entry.id;
  const left = now.overview.reduce((sum, entry) => sum + entry.left, 0);
  const here = `${now.entry.left} of ${now.question.items.length} left here, ${left} in all`;
  $("left").textContent = left ? here : "Nothing is left to mark";
}

function drawWork() {
  const { item } = now;
  const titled = (title, html) => make("div", {}, make("h2", {}, title), make("div", { class: "answer", html }));
  const own = titled(`Answer ${nameOf(item)}`, item.html);
  const beside = (other) => make("div", { class: "pair" }, own, other);
  const twins = now.twins.map((twin) => titled(`Nearly the same: answer ${nameOf(twin)}`, twin.html));
  const others = [item.earlier && titled("As it was when it was marked", item.earlier), ...twins].filter(Boolean);
  const { nTwins } = currentLine();
  const parts = [
    nTwins && box("", `Nearly the same as ${nTwins} other${nTwins > 1 ? "s" : ""}. That costs no points by itself.`),
    others.length ? beside(others[0]) : own,
    ...others.slice(1),
    item.typed && make("details", {}, make("summary", {}, "As typed"), make("div", { html: item.typed })),
    ...item.notes.map((note) => make("p", { class: "aside" }, note)),
  ];
  $("work").replaceChildren(...parts.filter(Boolean));
  $("work").dataset.item = item.id;
}

function drawItem() {
  drawWork();
  $("scores").replaceChildren(...now.item.cells.map(scoreField));
  $("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  $(now.item.id).setAttribute("aria-current", "true");
  $(now.item.id).scrollIntoView({ block: "nearest" });
  drawForm();
}

function scoreField(cell, index) {
  const input = make("input", { name: cell.id, inputmode: "decimal", autocomplete: "off", placeholder: cell.tested ?? "" });
  input.oninput = () => typeScore(cell.id, input.value);
  const extra = cell.extraCredit && `, and ${cell.extraCredit} of extra credit`;
  const rest = [input, ` of ${cell.maximum}`, extra, " ", !index && make("kbd", {}, "S")];
  if (now.entry.isWritten) {
    const shortcuts = [button("All", "A", () => tickAll(true)), " ", button("None", "0", () => tickAll(false))];
    return make("p", {}, make("label", {}, "Score ", ...rest), " ", ...shortcuts);
  }
  return make(
    "div",
    { class: `box ${cell.message ? "failed" : "passed"}` },
    make("p", {}, make("b", {}, `${cell.id}: `), cell.message || "Passed."),
    cell.doubt && make("p", {}, `In doubt: ${cell.doubt}.`),
    make("p", {}, make("label", {}, cell.tested === null ? "Your score " : "Overrule with ", ...rest)),
  );
}

function drawForm() {
  const { item, question } = now;
  const form = currentForm();
  const show = (field, text) => field.value !== text && (field.value = text);
  for (const input of $("scores").querySelectorAll("input")) show(input, form.scores[input.name] ?? "");
  show($("comment"), form.comment);
  const toggle = (kind, key, isOn, action, ...parts) =>
    make("button", { class: kind, "aria-pressed": isOn, onclick: () => act(action) }, make(key ? "kbd" : "span", {}, key), ...parts);
  const ticks = ticksOf(form, question);
  const points = question.points.map((point, index) => {
    const worth = make("b", {}, String(Number(worthOf(point, item, question).toFixed(2))));
    const key = index < 9 && String(index + 1);
    return toggle("point", key, ticks[index], () => tick(index), make("div", { html: point.html }), worth);
  });
  $("points").replaceChildren(...points);
  const present = paragraphsOf(form.comment);
  const snippets = now.snippets.map((text, index) =>
    toggle("snippet", SNIPPET_KEYS[index]?.toUpperCase(), present.includes(text), () => reuse(index), make("span", {}, text)),
  );
  $("reuse").replaceChildren(...(snippets.length ? [make("h3", {}, "Comments to reuse"), ...snippets] : []));
  $("choices").replaceChildren(...choices());
  drawStatus();
}

/** What only a person may settle. */
function choices() {
  const { item } = now;
  const draft = drafts.of(item);
  if (draft && draft.base !== item.version) {
    const news = draft.work === item.work ? "The mark was changed elsewhere" : "The answer has changed";
    const words = `${news} since you began, so yours is not saved. The saved mark is ${inWords(item.mark)}. `;
    return [box("failed", words, button("Keep the saved mark", "U", undo), " ", button("Save mine instead", "", insist))];
  }
  const rivals = item.rivals.map(({ source, mark, isForEarlier }) => {
    const words = `${source} gives ${inWords(mark)}${isForEarlier ? ", for an earlier version of this answer" : ""}. `;
    return box("failed", words, button("Use this", "", () => change(formOf(mark))));
  });
  if (!rivals.length && item.state !== "changed") return [];
  const why = rivals.length ? "Choose between the marks." : "This answer or its tests changed after it was marked.";
  const saved = ` The saved mark is ${inWords(item.mark)}. `;
  return [box("failed", why, saved, button("Keep it", "K", keep)), ...rivals];
}

function drawStatus() {
  const unsaved = drafts.all();
  const isPack = store instanceof PackStore;
  const unsent = isPack ? store.unsent() : 0;
  let status = !isPack ? "All marks are saved" : `Saved in this browser. Not downloaded yet: ${unsent}`;
  if (isPack && store.marks.unkept.size) status = `This browser keeps nothing: download before you close it. Not downloaded yet: ${unsent}`;
  if (unsaved.length) status = `Not saved yet: ${unsaved.length}`;
  $("status").textContent = status;
  $("status").className = unsaved.length || (unsent && store.marks.unkept.size) ? "unsaved" : "";
  const links = (some) => some.flatMap((draft) => [" ", make("a", { href: linkTo(draft.question, draft.item) }, draft.label)]);
  const failed = unsaved.filter((draft) => draft.failure);
  const stuck = unsaved.filter((draft) => draft.isRefused || (!draft.mark && draft.item !== now.item?.id));
  const kept = "What you typed is kept in this browser. If the new link has another port, download it for mark --take.";
  const alerts = [
    now.notice && box("comment", now.notice),
    failed.length && box("failed", make("b", {}, "Not saved. "), `${failed[0].failure} ${kept}`, ...links(failed)),
    stuck.length && box("failed", make("b", {}, "Not saved. "), "These need another look:", ...links(stuck)),
  ];
  $("alerts").replaceChildren(...alerts.filter(Boolean));
  $("download").hidden = !isPack && !failed.length;
}
