// The list of a file's earlier versions.

import { fileContent } from "./content.js";
import { download, element, tell } from "./notice.js";
import { when } from "./work.js";

/**
 * @import { Entry } from "./history.js"
 * @import { Versions } from "./storage.js"
 *
 * @typedef {object} Source
 * @property {Versions} versions
 * @property {(name: string) => Promise<string[]>} present The parts of the server's file.
 * @property {(version: Entry) => unknown} getBack
 */

/**
 * @param {Source} source
 * @param {string | null} [wanted] The file to show first.
 */
export async function showVersions(source, wanted) {
  const histories = [...(await source.versions.histories())].filter(([, { versions }]) => versions.length);
  if (!histories.length) return tell(["This browser has no earlier versions of your work yet."]);
  const newest = histories.toSorted(([, a], [, b]) => b.versions[0].time - a.versions[0].time)[0];
  const [name, history] = histories.find(([each]) => each === wanted) ?? newest;
  const present = new Set(await source.present(name));
  const lacking = history.versionsWith([...history.current.keys()].filter((part) => !present.has(part)));

  const options = histories.map(([each]) => element("option", { selected: each === name }, each));
  const files = element("select", {}, ...options);
  files.addEventListener("change", () => showVersions(source, files.value));
  const rows = history.versions.map((version) => row(source, version, present, lacking.includes(version)));
  tell([
    element("p", {}, element("label", {}, "Earlier versions of ", files)),
    "Click on a version to read it. If you get one back, the present version stays in this list.",
    element("div", { id: "bandit-versions" }, ...rows),
  ]);
}

/**
 * @param {Source} source
 * @param {Entry} version
 * @param {Set<string>} present
 * @param {boolean} isLacking
 */
function row(source, version, present, isLacking) {
  const time = element("time", { dateTime: new Date(version.time).toISOString() }, when(version.time));
  const warning = isLacking ? [element("b", {}, "Has changes that are not in the saved file.")] : [];
  const summary = element("summary", {}, time, " ", element("span", {}, version.label), " ", ...warning);
  const details = element("details", {}, summary);
  const fill = async () => {
    const bytes = await source.versions.bytesOf(version);
    const { texts, parts } = fileContent(version.name, bytes);
    const differing = texts.filter((_, index) => !present.has(parts[index]));
    details.append(
      element("p", {}, differing.length ? "What differs from the saved file:" : "The saved file has all of this version."),
      ...differing.map((text) => element("pre", {}, text || "This file is not text.")),
      element("button", { onclick: () => source.getBack(version) }, "Get this version back"),
      element("button", { onclick: () => download(new Blob([bytes]), version.name.replace(/.*\//, "")) }, "Download it"),
    );
  };
  details.addEventListener("toggle", fill, { once: true });
  return details;
}
