// The note that follows the pointer over a figure.

import { make } from "./dom.js";
import { grouped } from "./rows.js";

/** @import { Data } from "./data.js" */
/** @import { Target } from "./pointing.js" */

const MOST_LINES = 6;
const BESIDE_POINTER = 14;

export class Tip {
  #element = make("div", { id: "tip", role: "tooltip", hidden: true });
  #data;

  /** @param {Data} data */
  constructor(data) {
    this.#data = data;
    document.body.append(this.#element);
    addEventListener("scroll", () => this.hide(), { passive: true });
  }

  hide() {
    this.#element.hidden = true;
  }

  /**
   * @param {string} series its name, or nothing
   * @param {Target} target
   * @param {PointerEvent} event
   */
  show(series, { explanations, isThinned }, event) {
    const lines = explanations.slice(0, MOST_LINES).map((number) => this.#data.explanations[number].point ?? "");
    const title = explanations.length > 1 ? `${grouped(explanations.length)} points` : series;
    const remarks = [];
    if (explanations.length > MOST_LINES) remarks.push(`and ${grouped(explanations.length - MOST_LINES)} more`);
    if (isThinned) remarks.push("Others may lie here too: the figure’s CSV file has all.");
    if (explanations.length > 0) {
      const shown = explanations.length > 1 ? "all of them" : "its runs";
      remarks.push(`${event.pointerType === "touch" ? "Tap again" : "Click"} for ${shown}.`);
    }
    const element = this.#element;
    element.replaceChildren(make("b", {}, title), ...lines.map((line) => make("div", {}, line)));
    element.append(...remarks.map((remark) => make("div", { className: "note" }, remark)));
    element.hidden = element.textContent === "";

    const { clientWidth, clientHeight } = document.documentElement;
    const below = event.clientY + BESIDE_POINTER;
    const top =
      below + element.offsetHeight < clientHeight ? below : event.clientY - BESIDE_POINTER - element.offsetHeight;
    element.style.left = `${Math.max(0, Math.min(event.clientX + BESIDE_POINTER, clientWidth - element.offsetWidth))}px`;
    element.style.top = `${Math.max(0, top)}px`;
  }
}
