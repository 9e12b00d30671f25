// Saves or reloads the open files in every tab of the browser that shows this server.

import { randomId } from "./server.js";

const SECONDS_TO_ANSWER = 10;

export class Tabs {
  constructor(app, disk) {
    this.app = app;
    this.id = randomId();
    this.prefix = `bandit-course/${disk}/`;
    this.channel = new BroadcastChannel(this.prefix);
    // The browser lets go of a lock when its tab closes, so the locks are a list of the tabs.
    navigator.locks?.request(this.prefix + this.id, () => new Promise(() => {}));
    this.channel.addEventListener("message", async ({ data: { act, question } }) => {
      if (act && (await this[act]().then(() => true, () => false))) this.channel.postMessage({ question, tab: this.id });
    });
  }

  contexts() {
    return [...new Set([...this.app.shell.widgets("main")].map((widget) => widget.context))].filter(Boolean);
  }

  async others() {
    const { held = [] } = (await navigator.locks?.query()) ?? {};
    const ids = held.filter(({ name }) => name.startsWith(this.prefix)).map(({ name }) => name.slice(this.prefix.length));
    return new Set(ids.filter((id) => id !== this.id));
  }

  async save() {
    await Promise.all(this.contexts().map((file) => file.model.dirty && file.save()));
  }

  /** Those that have changed on the disk. One with unsaved typing is left to JupyterLab's question. */
  async reload() {
    for (const file of this.contexts()) {
      const onDisk = await this.app.serviceManager.contents.get(file.path, { content: false }).catch(() => null);
      if (onDisk && onDisk.last_modified !== file.contentsModel?.last_modified && !file.model.dirty) await file.revert();
    }
  }

  /** `act` is "save" or "reload". This fails unless every tab has done it. */
  async everywhere(act) {
    const [waiting, question] = [await this.others(), randomId()];
    const listening = new AbortController();
    const answered = new Promise((resolve) => {
      const hear = ({ data }) => data.question === question && waiting.delete(data.tab) && !waiting.size && resolve();
      this.channel.addEventListener("message", hear, listening);
      if (!waiting.size) resolve();
    });
    this.channel.postMessage({ act, question });
    const late = new Promise((_, reject) => {
      const words = "A notebook could not be saved. Look for a question about it in each of the browser's tabs.";
      setTimeout(() => reject(new Error(words)), SECONDS_TO_ANSWER * 1000);
    });
    await Promise.race([Promise.all([this[act](), answered]), late]).finally(() => listening.abort());
  }
}
