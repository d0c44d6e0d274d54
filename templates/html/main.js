// Starts the page. benchtex puts this module last, and drops each line that begins with `import`.

import { unpack } from "./data.js";
import { find, findAll, make, numberAt } from "./dom.js";
import { RowList } from "./list.js";
import { Panel } from "./panel.js";
import { Picture } from "./picture.js";
import { joinWideTables, splitWideTables } from "./print.js";
import { PaperTable } from "./table.js";
import { Tip } from "./tip.js";

const FIRST_BENCHMARKS = 20;
const HELP =
  "Click a number or a point for the runs behind it, and a header to sort. " +
  "In a figure, drag to zoom, and click a name in the legend to hide it.";

addEventListener("beforeprint", splitWideTables);
addEventListener("afterprint", joinWideTables);

const pageData = await unpack(find(document, "#data", HTMLElement).textContent);
const pagePanel = new Panel(pageData);
const pageTip = new Tip(pageData);

for (const sheet of findAll(document, ".sheet", HTMLElement)) {
  // The table of values is no table of the paper.
  const ofValues = () => ({ rowCount: sheet.querySelectorAll("tbody tr").length, copies: null, uncut: null });
  new PaperTable(sheet, sheet.dataset.table ? pageData.tables[Number(sheet.dataset.table)] : ofValues());
}
for (const figure of findAll(document, "figure", HTMLElement)) {
  new Picture(figure, pageData.pictures[Number(figure.dataset.picture)], pagePanel, pageTip);
}
for (const place of findAll(document, "[data-list]", HTMLElement)) {
  const { rows } = pageData.explanations[Number(place.dataset.list)];
  if (rows) place.replaceChildren(new RowList(pageData, rows, FIRST_BENCHMARKS).element);
}
document.addEventListener("click", (event) => {
  const number = numberAt(event, "explain");
  if (number?.element instanceof HTMLButtonElement) pagePanel.open([number.number]);
});

find(document, "nav", HTMLElement).after(make("p", { className: "note help" }, HELP));
// The tools above have moved what an address may point to.
document.querySelector(":target")?.scrollIntoView();
pagePanel.start();
document.body.dataset.ready = "";
