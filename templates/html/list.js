// The rows that a number rests on, as a table in which each row opens to its runs.

import { positions } from "./data.js";
import { make, tool } from "./dom.js";
import { compareCells, filterBox, grouped, markOrder, matcher, nextOrder, rowCount } from "./rows.js";
import { fitToScreen } from "./table.js";

/** @import { Data, List, ListedColumn } from "./data.js" */
/** @import { Cell, Order } from "./rows.js" */
/** @typedef {{order: Order | null, filter: string}} Choice */
/** @typedef {{position: number, cells: Cell[]}} ListedRow */

/** A list this short shows its runs at once, and has no filter. */
const FEW_ROWS = 3;
const ROWS_ADDED = 2000;
const ABSENT = { text: "—", number: NaN };

/**
 * Six digits, and never fewer than its whole part has.
 * @param {number} number
 */
function brief(number) {
  return String(Math.abs(number) >= 1e5 ? Math.round(number) : Number(number.toPrecision(6)));
}

/**
 * @param {Data} data
 * @param {ListedColumn} column
 * @param {number} position
 * @returns {Cell}
 */
function listedCell(data, { numbers, texts }, position) {
  const number = numbers?.[position] ?? null;
  if (number !== null) return { text: brief(number), number };
  const text = texts?.[position] ?? null;
  return text === null ? ABSENT : { text: data.texts[text], number: Number(data.texts[text].trim() || NaN) };
}

/**
 * @param {Data} data
 * @param {number} run
 */
function runItem({ runs, texts }, run) {
  const line = runs.lines[run];
  const place = texts[runs.files[run]] + (line === null ? "" : `:${line}`);
  const fate = texts[runs.fates[run]];
  const measure = runs.measures[run];
  const item = make("li", {}, make("b", {}, texts[runs.statuses[run]]), ` ${texts[runs.names[run]]} `);
  if (measure) item.append(make("span", { className: "measure" }, `${texts[measure[0]]} = ${measure[1]}`), " ");
  item.append(make("code", {}, place));
  if (fate) item.append(" ", make("span", { className: "unused" }, `(${fate})`));
  return item;
}

export class RowList {
  element = make("div", { className: "list" });
  /** @type {(choice: Choice) => void} */
  onChoice = () => {};
  #filter = filterBox();
  #count = make("span", { className: "count", role: "status" });
  #heads = make("tr", { className: "heads" });
  #body = make("tbody");
  #more = tool("", () => {
    this.#most += ROWS_ADDED;
    this.#update();
  });
  /** @type {ListedRow[]} */
  #rows = [];
  #data;
  #list;
  #listing;
  #isNumeric;
  #order;
  #most;

  /**
   * @param {Data} data
   * @param {List} list
   * @param {number} most how many rows to show at first
   * @param {Choice} choice
   */
  constructor(data, list, most, choice = { order: null, filter: "" }) {
    this.#data = data;
    this.#list = list;
    this.#most = most;
    const view = data.views[list.view];
    this.#listing = data.listings[view.listing];
    const columns = view.columns.map((column) => this.#listing.columns[column]);
    for (const [nth, position] of positions(list.rows).entries()) {
      const cells = columns.map((column) => listedCell(data, column, position));
      if (list.reasons) cells.push({ text: data.texts[list.reasons[nth]], number: NaN });
      this.#rows.push({ position, cells });
    }
    const names = [...columns.map((column) => column.name), ...(list.reasons ? ["why"] : [])];
    this.#isNumeric = columns.map((column) => column.numbers !== undefined);
    this.#order = choice.order && choice.order.column < names.length ? choice.order : null;
    this.#filter.value = choice.filter;
    this.#filter.hidden = list.count <= FEW_ROWS;
    this.#filter.addEventListener("input", () => this.#choose());
    this.#heads.append(
      ...names.map((name, column) => this.#head(name, column)),
      make("th", { className: "n" }, "runs"),
    );
    const table = make("table", {}, make("thead", {}, this.#heads), this.#body);
    this.element.append(make("div", { className: "tools" }, this.#filter, this.#count, this.#more));
    this.element.append(make("div", { className: "scroll" }, table));
    this.#update();
  }

  /**
   * @param {string} name
   * @param {number} column
   */
  #head(name, column) {
    const head = make("th", { className: this.#isNumeric[column] ? "n" : "" }, make("button", {}, name));
    head.addEventListener("click", () => {
      this.#order = nextOrder(this.#order, column);
      this.#choose();
    });
    return head;
  }

  #choose() {
    this.#update();
    this.onChoice({ order: this.#order, filter: this.#filter.value });
  }

  /** @param {ListedRow} row */
  #runsOf({ position, cells }) {
    const items = positions(this.#listing.runs[position]).map((run) => runItem(this.#data, run));
    const remark = this.#data.texts[this.#listing.remarks[position]];
    if (remark) items.push(make("li", { className: "unused" }, remark));
    const list = make("ul");
    for (const item of items) list.append(item);
    return make("tr", { className: "runs" }, make("td", { colSpan: cells.length + 1 }, list));
  }

  /** @param {ListedRow} row */
  #add(row) {
    const element = make("tr");
    for (const [column, { text, number }] of row.cells.entries()) {
      const cell = make("td", { className: this.#isNumeric[column] ? "n" : "" }, text);
      if (this.#isNumeric[column] && !Number.isNaN(number)) cell.title = String(number);
      element.append(cell);
    }
    const hasRemark = this.#data.texts[this.#listing.remarks[row.position]] !== "";
    const count = grouped(this.#listing.runs[row.position].length) + (hasRemark ? "*" : "");
    const opener = make("button", { className: "opener", ariaExpanded: "false", title: "Show its runs" }, count);
    opener.addEventListener("click", () => {
      const wasOpen = opener.ariaExpanded === "true";
      if (wasOpen) element.nextElementSibling?.remove();
      else element.after(this.#runsOf(row));
      opener.ariaExpanded = String(!wasOpen);
    });
    element.append(make("td", { className: "n" }, opener));
    this.#body.append(element);
    if (this.#list.count <= FEW_ROWS) opener.click();
  }

  #update() {
    const order = this.#order;
    const matches = matcher(this.#filter.value);
    const rows = this.#rows.filter((row) => matches(row.cells.map((cell) => cell.text)));
    if (order) rows.sort((a, b) => compareCells(a.cells[order.column], b.cells[order.column], order));
    markOrder(this.#heads.cells, order);
    this.#body.replaceChildren();
    for (const row of rows.slice(0, this.#most)) this.#add(row);
    fitToScreen(this.element);

    const unseen = Math.max(0, rows.length - this.#most);
    this.#count.textContent = rowCount(rows.length, this.#list.count);
    if (unseen > 0) this.#count.append(`; the first ${grouped(this.#most)} are shown`);
    if (this.#rows.length < this.#list.count) {
      this.#count.append(`. This page has only ${grouped(this.#rows.length)}; benchtex explain or query lists all.`);
    }
    this.#more.hidden = unseen === 0;
    this.#more.textContent = unseen > ROWS_ADDED ? `Show ${grouped(ROWS_ADDED)} more` : "Show all";
  }
}
