// What the panel says of one number, or of the points that lie at one place.

import { make } from "./dom.js";
import { RowList } from "./list.js";
import { grouped } from "./rows.js";
import { copyTool } from "./save.js";

/** @import { Data, Step } from "./data.js" */
/** @import { Choice } from "./list.js" */

const FIRST_ROWS = 2000;

/**
 * @param {number} number the position of an explanation
 * @param {string} label
 */
function linkTo(number, label) {
  const button = make("button", {}, label);
  button.dataset.explain = String(number);
  return make("li", {}, button);
}

/** @param {Step} step */
function stepItem({ name, count, how }) {
  return make("li", {}, make("b", {}, grouped(count)), ` in ${name}: `, make("span", { className: "note" }, how));
}

/**
 * @param {Data} data
 * @param {number} number
 * @param {Choice} choice how its rows are sorted and filtered
 * @param {(choice: Choice) => void} onChoice
 */
export function describeNumber(data, number, choice, onChoice) {
  const { name, shown, exact, point, citations, input, definition, uses, rows, leftOut } = data.explanations[number];
  /** @type {HTMLElement[]} */
  const parts = [make("h2", {}, shown || name)];
  if (exact) parts.push(make("p", {}, `Unrounded: ${exact}`));
  if (point) parts.push(make("p", {}, point));
  parts.push(make("p", {}, data.texts[definition]));
  for (const citation of citations ?? []) {
    const copy = copyTool("Copy", () => citation);
    parts.push(make("p", { className: "tools" }, make("code", {}, citation), copy));
  }
  if (input) parts.push(make("p", { className: "note" }, `LaTeX needs \\input{${input}} for this key.`));
  if (!citations) parts.push(make("p", { className: "note" }, `${name} has no key for a paper to cite.`));
  if (uses) {
    const link = (/** @type {number} */ used) =>
      linkTo(used, `${data.explanations[used].name} = ${data.explanations[used].shown}`);
    parts.push(make("h3", {}, "Computed from"), make("ul", {}, ...uses.map(link)));
  }
  if (rows) {
    const list = new RowList(data, rows, FIRST_ROWS, choice);
    list.onChoice = onChoice;
    const chain = data.chains[data.views[rows.view].chain];
    parts.push(make("ol", {}, ...chain.map(stepItem)), make("h3", {}, "Rows"), list.element);
  }
  if (leftOut) parts.push(make("h3", {}, "Left out"), new RowList(data, leftOut, FIRST_ROWS).element);
  return parts;
}

/**
 * @param {Data} data
 * @param {number[]} numbers
 */
export function describePoints(data, numbers) {
  const list = make("ul");
  for (const number of numbers) list.append(linkTo(number, data.explanations[number].point ?? ""));
  return [make("h2", {}, `${grouped(numbers.length)} points at one place`), list];
}
