// The errors beside the verdict: two lines for each model. They follow a drag.
import { element } from "./assets.js";
import { write } from "./write.js";

export class Errors {
  node = element("div", { className: "ol-errors", role: "group", ariaLabel: "Errors", hidden: true });
  alert = element("mark");
  /** @type {HTMLElement[][]} For each measure, the places of its values. */
  values = [];
  builtFor = "";

  /**
   * Only what has changed is written, since each write has the lines laid out again.
   * @param {ErrorTable | null | undefined} errors
   */
  show(errors) {
    if (this.node.hidden !== !errors) this.node.hidden = !errors;
    if (!errors) return;
    if (errors.models.join() !== this.builtFor) this.build(errors);
    write(this.alert, errors.alert);
    for (const [measure, [, ...texts]] of errors.rows.entries()) {
      for (const [place, text] of texts.entries()) write(this.values[measure][place], text);
    }
    if (errors.help && this.node.title !== errors.help) this.node.title = errors.help;
  }

  /** @param {ErrorTable} errors */
  build({ models, rows }) {
    this.builtFor = models.join();
    this.values = rows.map(([, ...texts]) => texts.map(() => element("b")));
    const blocks = models.map((name, model) => {
      const lines = rows.map(([measure], row) => {
        const [training, fresh] = this.values[row].slice(2 * model);
        return element("p", {}, element("span", {}, `${measure} `), training, ", on new data ", fresh);
      });
      const title = models.length > 1 ? element("strong", {}, name) : "";
      return element("div", {}, title, ...lines, model === 0 ? this.alert : "");
    });
    this.node.dataset.models = String(models.length);
    this.node.replaceChildren(...blocks);
  }
}
