import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SHARED, column, header, run, sample, synthetic, tutorial } from "./fixture.js";

async function printed(project, name) {
  const page = await project.open();
  await page.addStyleTag({ content: `main > :not(#tables-${name}) { display: none }` });
  await page.pdf({ path: join(project.folder, "printed.pdf"), format: "A4", margin: { left: "15mm", right: "15mm" } });
  return run("pdftotext", ["-raw", "printed.pdf", "-"], project.folder);
}

const tight = (text) => text.replace(/\s/g, "");

for (const [folder, table, labels] of [
  ["solvers", "sat2023_overview", 1],
  ["solvers", "sat2023_pairs", 1],
  ["sweep", "sweep_times", 2],
  ["ncu", "ncu_kernels", 2],
]) {
  test(`print has every name and number of ${table}`, async () => {
    const project = sample(folder);
    const text = tight(await printed(project, table));
    const rows = project.rows(`build/tables/${table}.csv`);
    ok(rows.length >= 15);
    for (const row of rows) {
      for (const name of row.slice(0, labels)) ok(text.includes(tight(name)), name);
      const numbers = row.slice(labels).join("");
      ok(text.replaceAll("—", "").includes(tight(numbers)), `${row}`);
    }
  });
}

test("print splits a table that is wider than the paper, and repeats its names", async () => {
  const tools = Array.from({ length: 40 }, (_, nth) => nth + 10);
  const runs = ["first", "second"].flatMap((name, at) => tools.map((tool) => `${name},tool${tool},${at + 7}0${tool}`));
  const recipe = "[table.wide]\nfrom = 'runs'\nrows = ['benchmark']\npivot = 'tool'\ncolumns = ['steps']";
  const text = await printed(synthetic("wide", ["benchmark,tool,steps", ...runs, ""].join("\n"), recipe), "wide");
  const after = (name) => [...text.matchAll(new RegExp(`^${name} (.*)`, "gm"))].map((line) => line[1]);
  ok(after("first").length > 2);
  equal(after("first").join(" "), tools.map((tool) => `70${tool}`).join(" "));
  equal(after("second").join(" "), tools.map((tool) => `80${tool}`).join(" "));
});

test("a comparison lists all its benchmarks, the greatest difference first, and sorts them", async () => {
  const project = sample("benchexec");
  const list = (await project.open()).locator("#benchmarks-integration");
  match(await list.locator(".count").textContent(), /^968 rows/);
  const sql = "SELECT benchmark FROM integration_ratios WHERE ratio NOT NULL ORDER BY";
  const first = (order) => project.benchtex("query", `${sql} ${order} LIMIT 1`).split("\n")[1];
  equal((await column(list, "benchmark"))[0], first("max(ratio, 1 / ratio) DESC"));
  await header(list, "ratio").click();
  await header(list, "ratio").click();
  equal((await column(list, "benchmark"))[0], first("ratio DESC"));
  await list.getByText("Show all").click();
  equal((await column(list, "ratio")).length, 968);
});

test("long names leave the times in sight, and names stay while the table scrolls", async () => {
  const page = await sample("ncu").open();
  const table = page.locator("#tables-ncu_kernels");
  const last = await table.locator(".heads th").last().boundingBox();
  ok(last.x + last.width <= 1280);

  await page.setViewportSize({ width: 500, height: 800 });
  const name = table.locator("tbody td").first();
  const before = await name.boundingBox();
  ok((await table.locator(".scroll").evaluate((box) => ((box.scrollLeft = 1000), box.scrollLeft))) > 50);
  equal((await name.boundingBox()).x, before.x);
});

test("the filter looks within cells and at a group's name, and counts", async () => {
  const runs = "family,benchmark,steps\nadders,adder-1,147\nadders,adder-11,3\nciphers,aes,5\nciphers,des,6\n";
  const recipe = "[table.t]\nfrom = 'runs'\ngroup = 'family'\nrows = ['benchmark']\nsubtotal = true\ntotal = true";
  const table = (await synthetic("groups", runs, recipe).open()).locator("#tables-t");
  await table.getByRole("searchbox").fill("adder-11");
  deepEqual(await column(table, "benchmark"), ["adder-11"]);
  equal(await table.locator(".count").textContent(), "1 of 4 rows");
  equal(await table.locator(".total:visible").count(), 0);
  await table.getByRole("searchbox").fill("CIPHERS");
  deepEqual(await column(table, "benchmark"), ["aes", "des"]);
  equal(await table.locator(".count").textContent(), "2 of 4 rows");
  deepEqual(await table.locator(".total:visible td").allTextContents(), ["Subtotal", "11"]);

  const list = (await tutorial().open()).locator("#benchmarks-main");
  await list.getByRole("searchbox").fill("adder-11");
  deepEqual(await column(list, "benchmark"), ["adder-11", "adder-11"]);
});

test("a label that is a number sorts as one", async () => {
  const table = (await sample("queue").open()).locator("#tables-queue_files");
  await header(table, "p_enq").click();
  deepEqual([...new Set(await column(table, "p_enq"))], ["0.25", "0.5", "1", ""]);
});

test("sorting a table that is cut sorts all its rows", async () => {
  const table = (await sample("gbench").open()).locator("#tables-scope_overview");
  equal(await table.locator(".count").textContent(), "100 of 3,865 rows");
  await header(table, "Mean").click();
  await header(table, "Mean").click();
  equal(await table.locator(".count").textContent(), "3,865 rows");
  const names = await column(table, "Benchmark");
  equal(names.length, 3865);

  const nanoseconds = { ns: 1, us: 1e3, ms: 1e6, s: 1e9 };
  const [file] = sample("gbench").benchtex("query", "SELECT DISTINCT _file FROM scope_data").split("\n").slice(1);
  const { benchmarks } = JSON.parse(readFileSync(join(SHARED, "samples/gbench", file.split("/").at(-1))));
  const time = (one) => (one.real_time ?? 0) * nanoseconds[one.time_unit];
  equal(names[0], benchmarks.toSorted((a, b) => time(b) - time(a))[0].name);

  await header(table, "Mean").click();
  equal(await table.locator(".count").textContent(), "100 of 3,865 rows");
  await table.getByText("Show all").click();
  equal(await table.locator(".count").textContent(), "3,865 rows");
  await table.getByText("Show the paper’s rows").click();
  equal(await table.locator(".count").textContent(), "100 of 3,865 rows");
});

test("a table is copied as its CSV file and its LaTeX", async () => {
  const project = tutorial();
  const page = await project.open();
  for (const [label, ending] of [
    ["Copy CSV", "csv"],
    ["Copy LaTeX", "tex"],
  ]) {
    await page.locator("#tables-overview").getByText(label).click();
    equal(await page.evaluate(() => navigator.clipboard.readText()), project.read(`build/tables/overview.${ending}`));
  }
});
