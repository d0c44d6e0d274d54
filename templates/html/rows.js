// Sorting, filtering and counting rows, for the paper's tables and the lists of an explanation alike.

import { make } from "./dom.js";

/** @typedef {{text: string, number: number}} Cell `number` is NaN if it has none. */
/** @typedef {{column: number, isDescending: boolean}} Order */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Marks and gaps stay below the numbers in both directions.
 * @param {Cell} a
 * @param {Cell} b
 * @param {Order} order
 */
export function compareCells(a, b, { isDescending }) {
  const direction = isDescending ? -1 : 1;
  if (Number.isNaN(a.number) !== Number.isNaN(b.number)) return Number.isNaN(a.number) ? 1 : -1;
  return direction * (Number.isNaN(a.number) ? collator.compare(a.text, b.text) : a.number - b.number);
}

/**
 * A click on a header sorts upwards, the next downwards, and the third as it was at first.
 * @param {Order | null} order
 * @param {number} column
 * @returns {Order | null}
 */
export function nextOrder(order, column) {
  if (order?.column !== column) return { column, isDescending: false };
  return order.isDescending ? null : { column, isDescending: true };
}

/**
 * @param {Iterable<Element>} heads
 * @param {Order | null} order
 */
export function markOrder(heads, order) {
  for (const [column, head] of [...heads].entries()) {
    if (order?.column === column) head.setAttribute("aria-sort", order.isDescending ? "descending" : "ascending");
    else head.removeAttribute("aria-sort");
  }
}

/**
 * Gives a test of a row's texts: each word of the filter must be within one of them.
 * @param {string} filter
 */
export function matcher(filter) {
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  return (/** @type {string[]} */ texts) =>
    words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
}

export function filterBox() {
  return make("input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} shown
 * @param {number} all
 */
export function rowCount(shown, all) {
  const rows = `${grouped(all)} ${all === 1 ? "row" : "rows"}`;
  return shown === all ? rows : `${grouped(shown)} of ${rows}`;
}
