// Keeps a student's work through the loss of their server, and offers it back.

import { Copies } from "./copies.js";
import { Keeper } from "./keeper.js";
import { mend } from "./mending.js";
import { dismiss, download, tell } from "./notice.js";
import { Server, join, parentOf, randomId } from "./server.js";
import { Tabs } from "./tabs.js";
import { zipOf } from "./zip.js";

const ARCHIVE = "hand-in.zip";
const PING_SECONDS = 5;

export async function start(app) {
  mend(app);
  const server = new Server(app);
  const disk = await server.disk();
  const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  // Binder is a JupyterHub that calls the same student by a new name each time.
  const copies = new Copies(config.banditCourseOnBinder ? "" : (config.hubUser ?? ""));
  await new Course({ app, server, disk, copies, tabs: new Tabs(app, disk) }).start();
}

/** The newest copy of a file has its name, and the others go into folders of their own. */
function zipOfCopies(copies) {
  const isFirst = (copy) => copies.find(({ name }) => name === copy.name) === copy;
  return zipOf(copies.map((copy, index) => (isFirst(copy) ? copy : { ...copy, name: `earlier-copies/${index}/${copy.name}` })));
}

class Course {
  constructor(parts) {
    Object.assign(this, parts);
    this.keeper = new Keeper({ ...parts, onKept: (isKept) => this.showCopy(isKept) });
  }

  async start() {
    const { app, server } = this;
    window.banditCourse = { answer: (...words) => this.answer(...words) };
    app.serviceManager.contents.fileChanged.connect((_, { type, newValue }) => {
      const isWhole = type === "save" && /(hand-in|my-work)[^/]*\.zip$/i.test(newValue.path);
      if (isWhole) this.restoreUpload(newValue.path);
    });
    addEventListener("click", (event) => this.handIn(event), { capture: true });
    this.tabs.channel.addEventListener("message", ({ data }) => data.forget && this.forget());
    let misses = 0;
    setInterval(async () => {
      const isThere = await server.isThere();
      if (isThere && misses >= 2) dismiss();
      misses = isThere ? 0 : misses + 1;
      const words = "The server has gone, but your work has not. On your own computer, start it again with make lab.";
      if (misses === 2 && (await this.everything()).length) this.showChoices(words);
    }, PING_SECONDS * 1000);
    if ((await this.copies.all()).some(({ disk }) => disk === this.disk)) this.showCopy(true);
    await this.offer();
  }

  /** What this server does not have: work from another, or typing that a closed tab never saved. */
  async unrestored() {
    const open = (await this.tabs.others()).add(this.tabs.id);
    return (await this.copies.all()).filter((copy) => copy.disk !== this.disk || !(copy.isSaved || open.has(copy.tab)));
  }

  async everything() {
    await this.keeper.flush();
    return this.copies.all();
  }

  async folder(near = this.app.shell.currentWidget?.context?.path ?? "") {
    return (await this.server.courseAt(parentOf(near))) ?? (await this.server.courseAt("notebooks"));
  }

  /** Whether there was anything to offer. `instead` has a button for going on without it. */
  async offer(instead = { "Not now": dismiss }, andThen = async () => ({ lines: [] })) {
    const found = await this.unrestored();
    if (!found.length || (await this.folder()) === null) return false;
    const when = new Date(found[0].time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const names = [...new Set(found.map(({ name }) => name.split("/").pop()))].join(", ");
    const restore = async () => ({ lines: [...(await this.restoreCopies()).lines, ...(await andThen()).lines] });
    const lines = [`This browser has work from ${when} that is not on this server: ${names}.`];
    tell([...lines, "Restoring it overwrites nothing that you have typed here."], {
      "Restore my work": () => this.attempt("Restoring…", restore),
      ...instead,
      "Forget it": () => confirm("Delete that work from this browser?") && this.copies.remove(found).then(dismiss),
    });
    return true;
  }

  /** The browser's own work comes first, since it is usually the latest. */
  async afterOffer(words, label, action) {
    const alone = () => this.attempt(words, action);
    if (!(await this.offer({ [label]: alone }, action))) await alone();
  }

  async attempt(words, action) {
    tell([words], {});
    try {
      tell((await action()).lines);
    } catch (error) {
      this.showChoices(`That did not work, and nothing is lost. ${error.message}`);
    }
  }

  async restoreCopies() {
    await this.tabs.everywhere("save");
    const [found, folder] = [await this.unrestored(), await this.folder()];
    const later = [];
    for (const copy of found.filter((copy) => found.find(({ name }) => name === copy.name) === copy)) {
      const file = await this.app.serviceManager.contents.get(join(folder, copy.name), { content: false }).catch(() => null);
      if (copy.disk === this.disk && copy.base && copy.base === file?.last_modified) later.push(copy.name);
    }
    const archive = join(folder, `restoring-${randomId()}.tmp`);
    await this.server.upload(archive, zipOfCopies(found));
    const reply = await this.restore(folder, archive, later).finally(() => this.app.serviceManager.contents.delete(archive));
    // The old copies go only once the browser has the work as this server has it.
    for (const { name } of found) await this.keeper.keepSaved(join(folder, name)).catch(() => {});
    if (this.keeper.isOn && !this.copies.unkept.size) await this.copies.remove(found);
    return reply;
  }

  async restoreUpload(archive) {
    const folder = await this.folder(archive);
    const isWhole = (await this.server.bytesOf(archive)).slice(-2000).join().includes("80,75,5,6"); // A large one comes in parts.
    if (folder === null || !isWhole) return;
    await this.afterOffer("Restoring…", "Only the zip", async () => {
      await this.tabs.everywhere("save");
      return this.restore(folder, archive, []);
    });
  }

  async restore(folder, archive, later) {
    const reply = await this.server.ask({ act: "restore", folder, archive, later });
    await this.tabs.everywhere("reload");
    for (const name of reply.written) await this.keeper.keepSaved(join(folder, name));
    return reply;
  }

  /** The link on the start page may be days old, so the zip is made anew. */
  async handIn(event) {
    if (!event.target.closest?.(`.jp-OutputArea a[download="${ARCHIVE}"]`)) return;
    event.preventDefault();
    event.stopPropagation();
    await this.afterOffer("Packing your work as it is now…", "Hand in without it", async () => {
      await this.tabs.everywhere("save");
      const folder = await this.folder();
      const reply = await this.server.ask({ act: "pack", folder });
      download(new Blob([await this.server.bytesOf(join(folder, ARCHIVE))]), ARCHIVE);
      return reply;
    });
  }

  /** For the start page's commands, which wait for the `receipt` to appear. */
  async answer(act, receipt, element) {
    const page = [...this.app.shell.widgets("main")].find((tab) => tab.node.contains(element));
    const folder = parentOf((page ?? this.app.shell.currentWidget).context.path);
    if (act === "reload") await this.keeper.sweep(join(folder, "backups"));
    await this.tabs.everywhere(act);
    if (act === "save") this.offer();
    await this.app.serviceManager.contents.save(join(folder, receipt), { type: "file", format: "text", content: "" });
  }

  showCopy(isKept) {
    if (!this.button) {
      this.button = Object.assign(document.createElement("button"), { id: "bandit-copy" });
      this.button.onclick = () => this.showChoices(`${this.button.textContent}.`);
      const Widget = Object.getPrototypeOf(this.app.shell.constructor);
      this.app.shell.add(new Widget({ node: this.button }), "top", { rank: 1000 });
    }
    const words = isKept ? "A copy of your work is in this browser" : "This browser keeps no copy of your work";
    if (!isKept && this.keeper.isOn && this.button.textContent !== words) this.showChoices(`${words}. Download it before a break.`);
    this.button.textContent = words;
  }

  async forget() {
    this.keeper.isOn = false;
    await this.copies.remove(await this.copies.all());
    this.showCopy(false);
    dismiss();
  }

  async downloadEverything() {
    const copies = await this.everything();
    const isWhole = new Set(copies.map(({ name }) => name)).size === copies.length && !copies.some(({ name }) => name.startsWith("backups/"));
    download(zipOfCopies(copies), isWhole ? ARCHIVE : "my-work.zip");
    if (!isWhole) tell(["my-work.zip has several versions of a file, so do not hand it in. Upload it to a new server, which joins them."]);
  }

  async showChoices(words) {
    const forget = () => {
      if (!confirm("Delete all copies from this browser, and keep none until the page is reloaded?")) return;
      this.tabs.channel.postMessage({ forget: true });
      this.forget();
    };
    const restore = (await this.unrestored()).length ? { "Work from another visit": () => this.offer() } : {};
    tell([words, "To go on elsewhere, download your work, and upload the zip there."], {
      "Download everything": () => this.downloadEverything(),
      ...restore,
      "Forget it on this computer": forget,
      Close: dismiss,
    });
  }
}
