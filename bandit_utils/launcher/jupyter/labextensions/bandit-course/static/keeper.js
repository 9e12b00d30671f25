// Copies the course's files to the browser's storage as they are typed, saved or uploaded.

import { parentOf } from "./server.js";

const PAUSE_MS = 200;
const LARGEST_FILE = 8e6; // As for the files that go with a notebook.
const MOST_FILES = 100; // Of one folder.
const NOT_WORK = /(^|\/)start\.ipynb$|\.(zip|tmp)$/;

/** What the student has typed, without what running or opening changes. */
function typed({ model }) {
  return model.cells ? JSON.stringify(model.sharedModel.cells.map((cell) => cell.getSource())) : model.toString();
}

export class Keeper {
  constructor({ app, server, tabs, copies, disk, onKept }) {
    Object.assign(this, { server, tabs, copies, disk, onKept, isOn: true, followed: new Map(), swept: new Map() });
    const followAll = () => tabs.contexts().forEach((file) => this.follow(file));
    app.shell.layoutModified.connect(followAll);
    app.shell.currentChanged.connect(followAll);
    followAll();
    app.serviceManager.contents.fileChanged.connect((_, change) => this.notice(change).catch(() => {}));
    addEventListener("visibilitychange", () => this.flush());
  }

  async placeOf(path) {
    const folder = await this.server.courseAt(parentOf(path));
    return folder === null || NOT_WORK.test(path) ? null : path.slice(folder && folder.length + 1);
  }

  async follow(file) {
    if (this.followed.has(file)) return;
    const state = { opened: null, isBegun: false, timer: null };
    this.followed.set(file, state);
    await file.ready;
    state.opened = typed(file);
    file.model.contentChanged.connect(() => (state.timer ??= setTimeout(() => this.keepOpen(file), PAUSE_MS)));
    state.loaded = file.contentsModel?.last_modified;
    file.saveState.connect((_, stage) => {
      state.isSaving = stage === "started";
      if (stage === "completed") this.sweep(parentOf(file.path));
    });
    file.fileChanged.connect(() => {
      if (!state.isSaving) state.loaded = file.contentsModel?.last_modified;
      setTimeout(() => this.keepOpen(file));
    });
    file.disposed.connect(() => this.followed.delete(file));
    this.placeOf(file.path); // Now, while the server is sure to be there.
  }

  flush() {
    return Promise.all([...this.followed.keys()].map((file) => this.keepOpen(file)));
  }

  async keepOpen(file) {
    const state = this.followed.get(file);
    if (!state || state.opened === null) return;
    state.timer = null;
    const text = typed(file);
    if (!(state.isBegun ||= text !== state.opened)) return;
    const facts = { isSaved: !file.model.dirty, base: file.contentsModel?.last_modified };
    if (text !== state.text) Object.assign(state, { text, time: Date.now() });
    const bytes = new TextEncoder().encode(file.model.toString());
    await this.keep(file.path, bytes, { ...facts, time: state.time }, state.loaded);
  }

  async keepSaved(path) {
    await this.keep(path, await this.server.bytesOf(path), { isSaved: true, time: Date.now() });
  }

  /** Files that a cell or a command has written, of which JupyterLab says nothing. */
  async sweep(folder, depth = 2) {
    const listing = await this.server.services.contents.get(folder).catch(() => null);
    if ((await this.server.courseAt(folder)) === null) return;
    for (const { path, name, type, size, last_modified: stamp } of listing?.content.slice(0, MOST_FILES) ?? []) {
      const isLesson = name === `${folder.split("/").pop()}.ipynb`;
      if (type === "directory") {
        if (depth > 1 && !/^(\d\d_|__pycache__)/.test(name)) await this.sweep(path, depth - 1);
      } else if (!isLesson && size <= LARGEST_FILE && this.swept.get(path) !== stamp && !this.isOpen(path)) {
        this.swept.set(path, stamp);
        if (await this.placeOf(path)) await this.keepSaved(path).catch(() => {});
      }
    }
  }

  isOpen(path) {
    return this.tabs.contexts().some((file) => file.path === path);
  }

  /** `loaded` is the file's time when this tab read it. What others saved later has been overwritten. */
  async keep(path, bytes, facts, loaded = null) {
    const name = await this.placeOf(path);
    if (!name || !this.isOn) return;
    const isKept = await this.copies.put({ disk: this.disk, tab: this.tabs.id, name, bytes, ...facts });
    const others = isKept && facts.isSaved ? (await this.saved(name)).filter(({ tab }) => tab !== this.tabs.id) : [];
    for (const copy of others.filter(({ base }) => !(base >= facts.base))) {
      if (loaded && copy.base > loaded) await this.copies.put({ ...copy, tab: `${copy.tab} overwritten`, isSaved: false });
      await this.copies.remove([copy]);
    }
    this.onKept(isKept);
  }

  /** The copies of a file, or of a folder's files, that this server has or has had too. */
  async saved(name) {
    const isNamed = (copy) => copy.name === name || copy.name.startsWith(`${name}/`);
    return (await this.copies.all()).filter((copy) => copy.disk === this.disk && copy.isSaved && isNamed(copy));
  }

  /** A file has been uploaded, made, renamed or deleted. */
  async notice({ type, oldValue, newValue }) {
    const isOpen = this.isOpen(newValue?.path);
    if (type === "rename" && newValue.type === "directory") return; // Its files keep their old names here.
    if (newValue && newValue.type !== "directory" && newValue.size <= LARGEST_FILE && (type === "rename" || !isOpen)) {
      if (await this.placeOf(newValue.path)) await this.keepSaved(newValue.path);
    }
    const gone = ["rename", "delete"].includes(type) && (await this.placeOf(oldValue.path));
    if (gone) await this.copies.remove(await this.saved(gone));
  }
}
