// Joins the Change tab's menus to the open ruleset and the editor.

import { byId } from "../../browser/static/dom.js";
import { mountMenus } from "./menus/index.js";
import { notify } from "./widgets.js";

/** @param {Studio} studio @param {import("./editor.js").Editor} editor @param {import("./layout.js").Layout} layout */
export function mountChange({ project, reveal }, editor, layout) {
  let rewriting = Promise.resolve();
  /** @type {Parameters<MenuHost["onChecked"]>[0] | undefined} */
  let listener;

  /** @type {MenuHost} */
  const host = {
    ask: (method, params) => project.analyst.ask(`menus.${method}`, params),
    rewrite(method, params) {
      const done = rewriting.then(async () => {
        const { revision } = project;
        const rewrite = await host.ask(method, params);
        if (revision !== project.revision) throw new Error("The text changed meanwhile, so nothing was done. Try again.");
        await editor.rewrite(rewrite);
      });
      rewriting = done.catch(() => {});
      return done;
    },
    onChecked: (given) => void (listener = given),
    reveal,
    notify,
  };

  const tell = () => layout.isShown("change") && project.isCurrent && listener?.({ is_sound: project.isSound });
  project.on("open", () => mountMenus(byId("change"), host));
  // Mistakes are drawn first.
  project.on("checked", () => setTimeout(tell));
  layout.addEventListener("change", tell);
}
