// The one box in which the extension speaks. It stands above JupyterLab's dialogs.

let box = null;

export function dismiss() {
  box?.remove();
  box = null;
}

/** `buttons` maps each label to what it does. While there are none, the page takes no input. */
export function tell(lines, buttons = { Close: dismiss }) {
  dismiss();
  box = Object.assign(document.createElement("div"), { id: "bandit-notice", role: "alert", tabIndex: -1 });
  box.append(...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
  for (const [textContent, onclick] of Object.entries(buttons)) {
    box.append(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  document.body.append(box);
  document.getElementById("main").inert = !box.querySelector("button");
}

export function download(blob, name) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name }).click();
}
