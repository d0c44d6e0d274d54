
"use strict";
const FATES = ["", " (set aside: another status won)", " (replaced by a rerun)"];
const panel = document.getElementById("explanation");
let data;

// Text from the data only ever becomes text nodes.
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function withClass(element, name) {
  element.className = name;
  return element;
}

function chunks(list, size) {
  return Array.from({ length: list.length / size }, (_, at) => list.slice(at * size, (at + 1) * size));
}

function describeRow(number, columns) {
  const [key, cells, runs, absent, keyless] = data.rows[number];
  const text = (at) => data.texts[at];
  const shown = chunks(cells, 2).filter(([column]) => columns.includes(column));
  const facts = shown.map(([column, cell]) => `${text(column)} = ${text(cell)}`);
  const summary = [...facts, ...absent.map((table) => `no result in ${text(table)}`)].join(", ");
  const lines = chunks(runs.flatMap((list) => data.runs[list]), 4).map(([status, file, line, fate]) =>
    withClass(make("li", `${text(status)} ${text(file)}${line ? ":" + line : ""}${FATES[fate]}`), fate ? "unused" : ""));
  if (lines.length >= data.most_runs) lines.push(make("li", "There may be more runs; benchtex explain lists all."));
  lines.push(...keyless.map((sql) => make("li", `This view has no key, so its rows cannot be traced. ${text(sql)}`)));
  return make("details", make("summary", key, " ", withClass(make("span", summary), "note")), make("ul", ...lines));
}

function explain(number) {
  data ??= JSON.parse(document.getElementById("data").textContent);
  const [name, shown, definition, chain, count, rows, leftOutCount, leftOut, uses, columns] = data.entries[number];
  const rest = (more) => (more > 0 ? [make("p", `${more} more: run benchtex explain '${name}'`)] : []);
  const close = make("button", "Close");
  close.onclick = () => (panel.hidden = true);
  panel.replaceChildren(close, make("h3", `${name} = ${shown}`), make("p", data.texts[definition]));
  for (const key of uses) {
    const used = data.entries.findIndex((entry) => entry[0] === key);
    const link = withClass(make("button", `${key} = ${data.entries[used][1]}`), "link");
    link.dataset.explain = used;
    panel.append(make("p", "Uses ", link));
  }
  if (chain > 0) {
    const step = ({ name, count, how }) => make("li", make("b", `${count} `), `${name}: `, withClass(make("span", how), "note"));
    const listed = rows.map((row) => describeRow(row, columns));
    if (listed.length <= 3) listed.forEach((row) => (row.open = true));
    panel.append(make("ol", ...data.chains[chain].map(step)), make("h4", `Rows: ${count}`), ...listed, ...rest(count - rows.length));
  }
  if (leftOutCount > 0) {
    const lines = chunks(leftOut, 2).map(([row, reason]) => make("li", `${data.rows[row][0]}: ${data.texts[reason]}`));
    panel.append(make("h4", `Left out: ${leftOutCount}`), make("ul", ...lines), ...rest(leftOutCount - lines.length));
  }
  panel.hidden = false;
  panel.scrollTop = 0;
}

const collator = new Intl.Collator("en", { numeric: true });

function sort(head) {
  const direction = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.parentElement.children) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const text = (row) => row.cells[head.cellIndex].textContent;
  const number = (row) => parseFloat(row.cells[head.cellIndex].dataset.value ?? text(row));
  const order = (a, b) => {
    const [x, y] = [a, b].map((row) => (head.classList.contains("n") ? number(row) : NaN));
    // Marks and gaps stay below the numbers in both directions.
    return isNaN(x) - isNaN(y) || direction * (isNaN(x) ? collator.compare(text(a), text(b)) : x - y);
  };
  for (const body of head.closest("table").tBodies) {
    body.append(...[...body.querySelectorAll("tr:not(.heading, .total)")].sort(order), ...body.querySelectorAll(".total"));
  }
}

for (const table of document.querySelectorAll("main table")) {
  const filter = Object.assign(make("input"), { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  filter.oninput = () => {
    for (const row of table.querySelectorAll("tbody tr:not(.heading)")) {
      const matches = row.textContent.toLowerCase().includes(filter.value.toLowerCase());
      // A total is of all rows, so it would mislead under a filter.
      row.hidden = filter.value !== "" && (!matches || row.classList.contains("total"));
    }
  };
  table.parentElement.before(filter);
}

document.addEventListener("click", ({ target }) => {
  const number = target.closest("[data-explain]");
  const head = target.closest(".heads th");
  if (number) explain(number.dataset.explain);
  else if (head) sort(head);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && (panel.hidden = true));
