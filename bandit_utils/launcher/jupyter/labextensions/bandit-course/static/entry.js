// JupyterLab loads an extension as a container of modules. This one is plain JavaScript, with no build.
(() => {
  const main = new URL("main.js", document.currentScript.src);
  const plugin = {
    id: "bandit-course:work",
    autoStart: true,
    activate: (app) => void app.restored.then(async () => (await import(main)).start(app)),
  };
  (window._JUPYTERLAB ??= {})["bandit-course"] = { init() {}, get: async () => () => plugin };
})();
