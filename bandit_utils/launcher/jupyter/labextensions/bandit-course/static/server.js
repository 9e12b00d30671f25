// What the extension asks of the Jupyter server.

export const join = (...parts) => parts.filter(Boolean).join("/");
export const parentOf = (path) => path.split("/").slice(0, -1).join("/");
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

const DISK = "bandit-course";

export class Server {
  constructor(app) {
    this.services = app.serviceManager;
    this.courses = new Map();
  }

  /** An id that lasts as long as the server's files. JupyterLab stores workspaces beside those. */
  async disk() {
    const { workspaces } = this.services;
    const id = (await workspaces.fetch(DISK)).data?.disk ?? randomId();
    await workspaces.save(DISK, { data: { disk: id }, metadata: { id: DISK } });
    return id;
  }

  /** The course's folder that is this one or above it, or else null. */
  async courseAt(folder) {
    if (!this.courses.has(folder)) {
      const listing = await this.services.contents.get(folder).catch(() => null);
      if (!listing) return null;
      const names = listing.content.map(({ name }) => name);
      const isCourse = names.includes("start.ipynb") && names.some((name) => /^\d\d_/.test(name));
      this.courses.set(folder, isCourse ? folder : folder ? await this.courseAt(parentOf(folder)) : null);
    }
    return this.courses.get(folder);
  }

  async bytesOf(path) {
    const { content } = await this.services.contents.get(path, { content: true, type: "file", format: "base64" });
    return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  }

  async upload(path, blob) {
    const reader = new FileReader();
    await new Promise((resolve) => {
      reader.onload = resolve;
      reader.readAsDataURL(blob);
    });
    await this.services.contents.save(path, { type: "file", format: "base64", content: reader.result.split(",")[1] });
  }

  /** Has a kernel of its own run bandit_utils.launcher.extension. */
  async ask(request) {
    const kernel = await this.services.kernels.startNew({ name: "python3" });
    try {
      const code = `from bandit_utils.launcher.extension import answer; answer(${JSON.stringify(JSON.stringify(request))})`;
      const run = kernel.requestExecute({ code, store_history: false });
      let printed = "";
      run.onIOPub = ({ content }) => void (printed += content.name === "stdout" ? content.text : "");
      const { content } = await run.done;
      const reply = content.status === "ok" ? JSON.parse(printed) : { failure: `${content.ename}: ${content.evalue}` };
      if (reply.failure) throw new Error(reply.failure);
      return reply;
    } finally {
      kernel.shutdown().catch(() => {});
    }
  }

  /** Asking this does not count as activity, so it keeps no idle server alive. */
  async isThere() {
    const address = `${this.services.serverSettings.baseUrl}api`;
    const response = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout(20000) }).catch(() => null);
    return Boolean(response?.ok && !response.redirected);
  }
}
