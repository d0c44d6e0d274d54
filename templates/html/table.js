// A table of the paper, with its filter, its count of rows and its copies.

import { find, findAll, make, tool } from "./dom.js";
import { compareCells, filterBox, grouped, markOrder, matcher, nextOrder, rowCount } from "./rows.js";
import { copyTool } from "./save.js";

/** @import { TableData } from "./data.js" */
/** @import { Cell, Order } from "./rows.js" */
/** @typedef {{element: HTMLTableRowElement, cells: Cell[]}} Row */
/** @typedef {{body: HTMLTableSectionElement, heading: string, rows: Row[], totals: HTMLElement[]}} Group */

/** Longer names are cut to a few lines on a screen, so that the numbers stay in sight. */
const LONGEST_NAME = 100;
const TALL_ROWS = 50;

/**
 * @param {HTMLTableCellElement} element
 * @returns {Cell}
 */
function readCell(element) {
  const text = element.textContent;
  return { text, number: Number(element.dataset.value ?? (text.trim() || NaN)) };
}

/**
 * @param {HTMLTableSectionElement} body
 * @returns {Group}
 */
function readGroup(body) {
  const elements = findAll(body, "tr:not(.heading, .total)", HTMLTableRowElement);
  return {
    body,
    heading: body.querySelector(".heading")?.textContent ?? "",
    rows: elements.map((element) => ({ element, cells: [...element.cells].map(readCell) })),
    totals: findAll(body, ".total", HTMLElement),
  };
}

/**
 * Lets a long table scroll under its header, and cuts long names short.
 * @param {ParentNode} parent
 */
export function fitToScreen(parent) {
  find(parent, ".scroll", HTMLElement).classList.toggle("tall", parent.querySelectorAll("tr").length > TALL_ROWS);
  for (const cell of findAll(parent, "tbody td:not(.n, [colspan])", HTMLElement)) {
    if (cell.textContent.length <= LONGEST_NAME) continue;
    cell.title = cell.textContent;
    cell.append(make("div", { className: "folded" }, ...cell.childNodes));
  }
}

export class PaperTable {
  /** @type {Order | null} */
  #order = null;
  /** @type {Group[] | null} Read from the page when they are first sorted or filtered. */
  #groups = null;
  #filter = filterBox();
  #count = make("span", { className: "count", role: "status" });
  #switch = tool("", () => {
    this.#wantsAll = !this.#isUncut;
    this.#order = null;
    this.#filter.value = "";
    this.#update();
  });
  #wantsAll = false;
  #isUncut = false;
  #sheet;
  #data;
  /** @type {ChildNode[]} The paper's own table, while all rows are shown. */
  #papers = [];

  /**
   * @param {HTMLElement} sheet the table and its notes
   * @param {TableData} data
   */
  constructor(sheet, data) {
    this.#sheet = sheet;
    this.#data = data;
    const bar = make("div", { className: "tools" }, this.#filter, this.#count);
    if (data.uncut) bar.append(this.#switch);
    if (data.copies) {
      const { copies, uncut } = data;
      bar.append(copyTool("Copy CSV", () => (this.#isUncut && uncut ? uncut.csv : copies.csv)));
      bar.append(copyTool("Copy LaTeX", () => copies.latex));
    }
    sheet.before(bar);
    this.#filter.addEventListener("input", () => this.#update());
    sheet.addEventListener("click", ({ target }) => {
      const head = target instanceof Element ? target.closest(".heads th") : null;
      if (!(head instanceof HTMLTableCellElement)) return;
      this.#order = nextOrder(this.#order, head.cellIndex);
      this.#update();
      find(sheet, `.heads th:nth-child(${head.cellIndex + 1}) button`, HTMLElement).focus({ preventScroll: true });
    });
    fitToScreen(sheet);
    this.#tell();
  }

  /** Sorting or filtering only the paper's rows would give a wrong greatest row, or miss a name. */
  #chooseRows() {
    const needsAll = this.#wantsAll || this.#order !== null || this.#filter.value.trim() !== "";
    if (!this.#data.uncut || needsAll === this.#isUncut) return;
    if (needsAll) {
      this.#papers = [...this.#sheet.childNodes];
      // benchtex wrote this HTML, as it did the page's.
      this.#sheet.innerHTML = this.#data.uncut.html;
      fitToScreen(this.#sheet);
    } else {
      this.#sheet.replaceChildren(...this.#papers);
    }
    this.#isUncut = needsAll;
    this.#groups = null;
  }

  #update() {
    this.#chooseRows();
    this.#groups ??= findAll(this.#sheet, "tbody", HTMLTableSectionElement).map(readGroup);
    const order = this.#order;
    const matches = matcher(this.#filter.value);
    const isFiltered = this.#filter.value.trim() !== "";
    for (const { body, heading, rows, totals } of this.#groups) {
      const sorted = order
        ? rows.toSorted((a, b) => compareCells(a.cells[order.column], b.cells[order.column], order))
        : rows;
      for (const { element, cells } of sorted) {
        element.hidden = !matches([heading, ...cells.map((cell) => cell.text)]);
        body.append(element);
      }
      // A total is of all its rows, so it would mislead under a filter that hides some.
      const isEmpty = rows.every((row) => row.element.hidden);
      for (const total of totals) total.hidden = rows.some((row) => row.element.hidden);
      body.append(...totals);
      body.hidden = isFiltered && isEmpty;
    }
    markOrder(this.#sheet.querySelectorAll(".heads th"), order);
    this.#tell();
  }

  #tell() {
    const rows = findAll(this.#sheet, "tbody tr:not(.heading, .total)", HTMLElement);
    const all = this.#data.rowCount;
    this.#count.textContent = rowCount(rows.filter((row) => !row.hidden).length, all);
    if (rows.length < all && !this.#data.uncut) {
      this.#count.append(`. Sorting and the filter see only the ${grouped(rows.length)} that this page has.`);
    }
    this.#switch.textContent = this.#isUncut ? "Show the paper’s rows" : "Show all";
  }
}
