import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SHARED, campaign, cell, column, header, sample, synthetic, tutorial } from "./fixture.js";

test("a count lists all its rows, which sort", async () => {
  const page = await sample("solvers").open();
  const panel = page.locator("#explanation");
  await (await cell(page.locator("#tables-qbf2011_overview"), "sKizzo", "Solved")).click();
  const lines = readFileSync(join(SHARED, "samples/solvers/qbf2011-long.csv"), "utf8").split(/\r?\n/);
  const solved = lines
    .map((line) => line.split(","))
    .filter((cells) => cells.includes("sKizzo") && cells.includes("ok"));
  equal(solved.length, 789);
  deepEqual((await column(panel, "benchmark")).sort(), solved.map((cells) => cells[0]).sort());

  await header(panel, "value").click();
  const times = (await column(panel, "value")).map(Number);
  deepEqual(
    times,
    times.toSorted((a, b) => a - b),
  );
  ok(times[0] < times[788]);
});

test("the greatest and the least ratio lead their rows", async () => {
  const page = await sample("solvers").open();
  for (const [head, extreme] of [
    ["Greatest", Math.max],
    ["Least", Math.min],
  ]) {
    const number = await cell(page.locator("#tables-qbf2011_pairs"), "sKizzo", head);
    await number.click();
    const ratios = (await column(page.locator("#explanation"), "ratio")).map(Number);
    equal(ratios.length, 426);
    equal(ratios[0], extreme(...ratios));
    ok(Math.abs(ratios[0] / Number(await number.textContent()) - 1) < 0.005);
    await page.keyboard.press("Escape");
  }
});

test("what a number is copied as is defined in values.tex", async () => {
  const project = tutorial();
  const page = await project.open();
  for (const [table, row, head, key] of [
    ["overview", "ours", "Solved", "main.ours.solved"],
    ["by_family", "adder", "ours", "by_family[adder.12,ours]"],
  ]) {
    const number = await cell(page.locator(`#tables-${table}`), row, head);
    await number.click();
    await page.locator("#explanation").getByText("Copy", { exact: true }).click();
    equal(await page.evaluate(() => navigator.clipboard.readText()), `\\val{${key}}`);
    ok(project.read("build/values.tex").includes(`{${key}}{${await number.textContent()}}`));
    await page.keyboard.press("Escape");
  }
});

test("the address opens the same view, Back closes the panel, and the contents lead to each section", async () => {
  const page = await tutorial().open();
  const panel = page.locator("#explanation");
  await (await cell(page.locator("#tables-overview"), "ours", "Solved")).click();
  await header(panel, "value").click();
  await panel.getByRole("searchbox").fill("crypto");

  const other = await tutorial().open({}, await page.evaluate(() => location.href));
  equal(await other.locator("#explanation").innerText(), await panel.innerText());
  match(await panel.locator(".count").textContent(), /^\d+ of 34 rows/);

  await page.goBack();
  await panel.waitFor({ state: "hidden" });
  match(await page.evaluate(() => location.href), /report\.html$/);

  await page.getByRole("navigation").getByText("cactus").click();
  ok(Math.abs((await page.locator("#figures-cactus").boundingBox()).y) < 50);
});

test("Enter moves the focus to the explanation, and Escape brings it back", async () => {
  const page = await tutorial().open();
  const number = await cell(page.locator("#tables-overview"), "ours", "Solved");
  await number.focus();
  await page.keyboard.press("Enter");
  equal(await page.evaluate(() => document.activeElement.id), "explanation");
  await page.keyboard.press("Tab");
  equal(await page.evaluate(() => document.activeElement.textContent), "Close");
  await page.keyboard.press("Escape");
  ok(await page.locator("#explanation").isHidden());
  ok(await number.evaluate((button) => button === document.activeElement));
});

test("a subtotal of the campaign lists the kernels that it counts, in a page of under 3 MB", async () => {
  const project = campaign();
  ok(statSync(project.page).size < 3e6);
  const page = await project.open();
  const subtotal = page.locator("#tables-results .total button").first();
  await subtotal.click();
  const panel = page.locator("#explanation");
  const kernels = await column(panel, "kernel");
  equal(new Set(kernels).size, Number(await subtotal.textContent()));
  ok(kernels.length > 100 && kernels.every((kernel) => /case_\d+$/.test(kernel) && !kernel.startsWith("OpenCL")));
  deepEqual([...new Set(await column(panel, "gv_status"))], ["PASS"]);
  ok(!(await panel.textContent()).includes("SELECT"));
});

test("a family's count lists the benchmarks that it counts, and each its runs", async () => {
  const project = tutorial();
  const page = await project.open();
  await (await cell(page.locator("#tables-by_family"), "crypto", "baseline")).click();
  const panel = page.locator("#explanation");
  const runs = project.rows("results.csv").map((cells, at) => ({ cells, line: at + 2 }));
  const own = runs.filter(({ cells }) => cells[0] === "baseline" && cells[2] === "crypto" && cells[4] === "ok");
  const benchmarks = await column(panel, "benchmark");
  deepEqual(new Set(benchmarks), new Set(own.map(({ cells }) => cells[1])));

  await panel.locator(".opener").first().click();
  const lines = own.filter(({ cells }) => cells[1] === benchmarks[0]).map(({ line }) => `results.csv:${line}`);
  deepEqual(await panel.locator(".runs code").allTextContents(), lines);
  const times = own.filter(({ cells }) => cells[1] === benchmarks[0]).map(({ cells }) => `time = ${Number(cells[5])}`);
  deepEqual(await panel.locator(".runs .measure").allTextContents(), times);
});

test("a total beside a tool of its name cites itself", async () => {
  const recipe = `[compare.main]\nfrom = "runs"\ntool = "tool"\nbenchmark = "benchmark"\nmeasure = "time"
    [table.t]\nfrom = "main_tools"\ncolumns = ["solved"]\ntotal = true`;
  const project = synthetic("twins", "tool,benchmark,time\nTotal,a,1\nTotal,b,1\nother,a,2\n", recipe);
  const page = await project.open();
  await page.locator("#tables-t .total button").first().click();
  equal(await page.locator("#explanation h2").textContent(), "3");
  const key = (await page.locator("#explanation code").first().textContent()).slice("\\val".length);
  ok(project.read("build/values.tex").includes(`${key}{3}`), key);
});

const HOSTILE = "</script><img src=x>";

function hostile() {
  const runs = `tool,benchmark,status,time\nold,${HOSTILE},ok,8\nold,b,ok,2\nnew,${HOSTILE},ok,2\n`;
  const recipe = `[compare.main]\nfrom = "runs"\ntool = "tool"\nbenchmark = "benchmark"\nmeasure = "time"\nbaseline = "old"\npar = 10
    [table.t]\nfrom = "runs"\nrows = ["tool", "benchmark"]\ntop = 2`;
  return synthetic("hostile", runs, recipe);
}

test("text from the data stays text", async () => {
  const page = await hostile().open();
  await page.locator("#tables-t").getByText("Show all").click();
  await page.locator("#tables-t [data-explain]").first().click();
  ok((await column(page.locator("#tables-t"), "benchmark")).includes(HOSTILE));
  deepEqual(await column(page.locator("#explanation"), "benchmark"), [HOSTILE]);
  equal(await page.locator("img").count(), 0);
});

test("a warning has its code, place and help, and there are no empty sections", async () => {
  const page = await hostile().open({ javaScriptEnabled: false });
  match(await page.locator(".warnings").innerText(), /no-effect .*par[^]*At report\.toml:7\s+Help: /);
  deepEqual(await page.locator("h2").allTextContents(), ["Warnings", "Tables", "All benchmarks", "Values"]);
  equal(await page.locator("#tables-t tbody tr").count(), 2);
});

test("the page follows dark mode, but not in print", async () => {
  const page = await tutorial().open({ colorScheme: "dark" });
  const red = (property) =>
    page.evaluate((name) => parseInt(getComputedStyle(document.documentElement)[name].slice(4)), property);
  ok((await red("backgroundColor")) < 50 && (await red("color")) > 200);
  await page.emulateMedia({ media: "print" });
  ok((await red("color")) < 50);
});
