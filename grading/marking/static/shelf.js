"use strict";

/** The browser's storage, under a prefix. Where that fails, values last until the tab closes. */
class Shelf {
  constructor(prefix) {
    this.prefix = `bandit-marking/${prefix}/`;
    this.unkept = new Map();
  }

  get(key) {
    if (this.unkept.has(key)) return this.unkept.get(key);
    return this.attempt(() => JSON.parse(localStorage.getItem(this.prefix + key))) ?? null;
  }

  set(key, value) {
    this.unkept.set(key, value);
    this.attempt(() => {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.unkept.delete(key);
    });
  }

  remove(key) {
    this.unkept.delete(key);
    this.attempt(() => localStorage.removeItem(this.prefix + key));
  }

  values() {
    const stored = this.attempt(() => Object.keys(localStorage)) ?? [];
    const own = stored.filter((key) => key.startsWith(this.prefix));
    const keys = new Set([...own.map((key) => key.slice(this.prefix.length)), ...this.unkept.keys()]);
    return [...keys].map((key) => this.get(key)).filter(Boolean);
  }

  attempt(action) {
    try {
      return action();
    } catch {
      return undefined; // Storage is blocked or full.
    }
  }
}
