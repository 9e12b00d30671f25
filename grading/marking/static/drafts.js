
/**
 * What has been typed and is not saved yet. It outlives the tab, and is sent until it arrives.
 *
 * A draft is an edit with its `form`. It has a `mark` once the marker has finished it, and a
 * `failure` or `isRefused` if that could not be saved.
 */
class Drafts {
  constructor(name, store, onReply) {
    Object.assign(this, { store, onReply, shelf: new Shelf(`${name}/drafts`), isSending: false });
    const found = this.shelf.values().map((draft) => [draft.item, { ...draft, isAdopted: true }]);
    this.byItem = new Map(found);
    setInterval(() => this.send(), 3000);
    addEventListener("storage", () => {
      // What was found on the shelf may belong to a tab that is still open, and has gone on.
      for (const draft of this.all()) {
        if (draft.isAdopted && !this.shelf.get(draft.id)) {
          this.byItem.delete(draft.item);
          this.onReply(draft.item);
        }
      }
    });
  }

  all = () => [...this.byItem.values()];
  of = (item) => this.byItem.get(item.id);

  /** The draft stays based on what the marker saw when they began it, unless `rebase` is given. */
  put(item, form, { mark = null, rebase = false } = {}) {
    const { base, work } = (!rebase && this.of(item)) || { base: item.version, work: item.work };
    const id = [...crypto.getRandomValues(new Uint32Array(4))].map((x) => x.toString(36)).join("");
    const facts = { id, item: item.id, question: item.question, label: item.label, replaces: [] };
    this.drop(item.id);
    this.keep({ ...facts, base, work, form, mark });
    if (mark) this.send();
  }

  keep(draft) {
    this.byItem.set(draft.item, draft);
    this.shelf.set(draft.id, draft);
  }

  drop(id) {
    if (this.byItem.has(id)) this.shelf.remove(this.byItem.get(id).id);
    this.byItem.delete(id);
  }

  finished() {
    return this.all().filter((draft) => draft.mark);
  }

  async send() {
    if (this.isSending) return;
    this.isSending = true;
    const tried = new Set();
    const next = () => this.finished().find((draft) => !draft.isRefused && !tried.has(draft));
    try {
      for (let draft; (draft = next()); ) {
        tried.add(draft);
        await this.sendOne(draft);
      }
    } finally {
      this.isSending = false;
    }
  }

  async sendOne(draft) {
    let reply;
    try {
      reply = await this.store.save(editOf(draft));
    } catch (error) {
      draft.failure = error.message;
      return this.onReply(draft.item);
    }
    const latest = this.byItem.get(draft.item);
    if (!reply.stands) Object.assign(draft, { isRefused: true, failure: "" });
    else if (latest === draft) this.drop(draft.item);
    else if (latest?.base === draft.base) this.keep({ ...latest, base: reply.item.version });
    this.onReply(draft.item, reply.item);
  }
}

function editOf({ id, item, question, work, base, replaces, mark }) {
  return { id, item, question, work, base, replaces, mark };
}
