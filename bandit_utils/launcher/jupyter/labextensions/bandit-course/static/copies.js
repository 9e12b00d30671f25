// The copies in the browser's storage. Each belongs to the disk and the tab where it was made, so
// that nothing typed on a new server or in another tab can replace it.

function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

/** A copy is {disk, tab, name, bytes, time, isSaved, base}, where `name` is its path in the course. */
export class Copies {
  /** Each user of a JupyterHub has their own. */
  constructor(user) {
    this.unkept = new Map(); // What the browser would not store, for as long as the tab is open.
    this.database = (async () => {
      const opening = indexedDB.open(`bandit-course/${user}`, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("copies", { keyPath: ["disk", "tab", "name"] });
      return done(opening);
    })();
    this.database.catch(() => {});
  }

  async change(action) {
    const transaction = (await this.database).transaction("copies", "readwrite");
    const request = action(transaction.objectStore("copies"));
    await done(transaction);
    return request.result;
  }

  async put(copy) {
    const key = JSON.stringify([copy.disk, copy.tab, copy.name]);
    this.unkept.set(key, copy);
    try {
      await this.change((store) => store.put(copy));
      if (this.unkept.get(key) === copy) this.unkept.delete(key);
      return true;
    } catch {
      return false;
    }
  }

  /** The newest first. */
  async all() {
    const stored = await this.change((store) => store.getAll()).catch(() => []);
    const current = stored.filter(({ disk, tab, name }) => !this.unkept.has(JSON.stringify([disk, tab, name])));
    return [...this.unkept.values(), ...current].sort((a, b) => b.time - a.time);
  }

  async remove(copies) {
    for (const { disk, tab, name } of copies) {
      this.unkept.delete(JSON.stringify([disk, tab, name]));
      await this.change((store) => store.delete([disk, tab, name])).catch(() => {});
    }
  }
}
