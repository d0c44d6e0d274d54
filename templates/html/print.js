// Paper cannot scroll, so a table that is too wide for it is printed in parts, each with the names of its rows.

import { findAll, make } from "./dom.js";

/**
 * A copy of a table with only some of its columns.
 * @param {HTMLTableElement} table
 * @param {Set<number>} kept
 */
function withColumns(table, kept) {
  const copy = /** @type {HTMLTableElement} */ (table.cloneNode(true));
  for (const row of copy.rows) {
    let column = 0;
    for (const cell of [...row.cells]) {
      let span = 0;
      for (const end = column + cell.colSpan; column < end; column++) span += Number(kept.has(column));
      if (span === 0) cell.remove();
      else cell.colSpan = span;
    }
  }
  return copy;
}

/**
 * The columns of each part.
 * @param {number[]} widths
 * @param {number} labels how many of the first columns name a row
 * @param {number} room
 */
function shareOut(widths, labels, room) {
  const sum = (/** @type {number[]} */ columns) => columns.reduce((total, column) => total + widths[column], 0);
  const repeated = [...widths.keys()].slice(0, labels);
  // Names that fill the page by themselves cannot all come again.
  while (repeated.length > 1 && sum(repeated) > 0.6 * room) repeated.pop();
  const parts = [[...repeated]];
  for (let column = repeated.length; column < widths.length; column++) {
    const part = parts[parts.length - 1];
    if (part.length > repeated.length && sum([...part, column]) > room) parts.push([...repeated, column]);
    else part.push(column);
  }
  return parts;
}

export function splitWideTables() {
  for (const table of findAll(document, "main .scroll > table", HTMLTableElement)) {
    if (!table.checkVisibility()) continue;
    const trial = /** @type {HTMLTableElement} */ (table.cloneNode(true));
    const paper = make("div", { className: "paper" }, trial);
    table.parentElement?.before(paper);
    const widths = findAll(trial, ".heads th", HTMLElement).map((head) => head.getBoundingClientRect().width);
    if (trial.offsetWidth > paper.clientWidth) {
      const parts = shareOut(widths, Number(table.dataset.labels ?? 1), paper.clientWidth);
      paper.replaceChildren(...parts.map((columns) => withColumns(table, new Set(columns))));
    } else {
      paper.remove();
    }
  }
}

export function joinWideTables() {
  for (const paper of document.querySelectorAll(".paper")) paper.remove();
}
