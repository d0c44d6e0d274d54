import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cornerOf, sample, synthetic, tutorial } from "./fixture.js";

const opacity = (locator) => locator.first().evaluate((element) => Number(getComputedStyle(element).opacity));

async function cactus() {
  const page = await sample("solvers").open();
  const section = page.locator("#figures-sat2023_cactus");
  const entry = section.locator("text[data-part=legend]", { hasText: "SBVA-sbva_cadical" });
  const series = await entry.getAttribute("data-series");
  return { page, section, entry, curve: section.locator(`[data-part=marks][data-series="${series}"]`).first() };
}

test("pointing at a legend entry or at a curve names it and lets it stand out", async () => {
  const { page, section, entry, curve } = await cactus();
  const other = section.locator('[data-part=marks][data-series="5"]');
  await entry.hover();
  equal(await page.locator("#tip").innerText(), "SBVA-sbva_cadical");
  ok((await opacity(curve)) === 1 && (await opacity(other)) < 0.3);
  await page.mouse.move(0, 0);
  equal(await opacity(other), 1);

  await page.mouse.move(...(await cornerOf(curve.locator("> path"), -1)));
  match(await page.locator("#tip").innerText(), /SBVA-sbva_cadical: x = 284,/);
  ok((await opacity(curve)) === 1 && (await opacity(other)) < 0.3);
});

test("each of the 42 solvers can be hidden, whether the legend has room for it or not", async () => {
  const { section, entry, curve } = await cactus();
  equal(await section.locator("[aria-pressed=true]").count(), 42 + 1);
  await entry.click();
  equal(await curve.getAttribute("display"), "none");
  await section.getByRole("button", { name: "Virtual best" }).click();
  equal(await section.locator("[aria-pressed=false]").count(), 2);
  await section.getByText("Reset").click();
  equal(await curve.getAttribute("display"), "inline");
});

test("after a zoom, points lie at their values on the new ticks", async () => {
  const runs = "size,time\n0,1\n40,20\n50,50\n100,1000\n";
  const page = await synthetic(
    "zoom",
    runs,
    "[figure.f]\nkind = 'scatter'\nfrom = 'runs'\nx = 'size'\ny = 'time'\nlog_y = true",
  ).open();
  const dots = page.locator("[data-part=marks] > path");
  const [from, to] = [await cornerOf(dots, 1), await cornerOf(dots, 2)];
  await page.mouse.move(from[0] - 30, from[1] + 20);
  await page.mouse.down();
  await page.mouse.move(to[0] + 30, to[1] - 20);
  await page.mouse.up();

  const [x, y] = await cornerOf(dots, 1);
  ok((await cornerOf(dots, 2))[0] - x > 3 * (to[0] - from[0]));
  const below = await page.locator(".zoomed text[text-anchor=middle]", { hasText: /^40$/ }).boundingBox();
  const beside = await page.locator(".zoomed text[text-anchor=start]", { hasText: /^20$/ }).boundingBox();
  ok(Math.abs(below.x + below.width / 2 - x) < 1 && Math.abs(beside.y + beside.height / 2 - y) < 2);
  await page.mouse.move(x, y);
  match(await page.locator("#tip").innerText(), /x = 40, y = 20/);

  await page.getByText("Reset").click();
  deepEqual(await cornerOf(dots, 2), to);
});

test("a figure is saved as SVG and as PNG", async () => {
  const page = await tutorial().open();
  const save = async (label) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.locator("#figures-cactus").getByText(label).click(),
    ]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  };
  const svg = await save("Save SVG");
  equal(svg.name, "cactus.svg");
  match(svg.bytes.toString(), /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"[^]*>Benchmarks solved</);

  const png = await save("Save PNG");
  equal(png.name, "cactus.png");
  const colours = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      return new Set(new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer)).size;
    },
    [...png.bytes],
  );
  ok(png.bytes.readUInt32BE(16) > 1000 && colours > 100);
});

test("a point tells its exact value", async () => {
  const page = await sample("sweep").open();
  const [, series, , y] = sample("sweep")
    .rows("build/figures/sweep_time.csv")
    .find((row) => row[2] === "65536");
  const figure = page.locator("#figures-sweep_time figure").first();
  const number = await figure.locator("text[data-part=legend]", { hasText: series }).getAttribute("data-series");
  // The sizes double from 2 on.
  await page.mouse.move(
    ...(await cornerOf(figure.locator(`[data-part=marks][data-series="${number}"] > path`).first(), 15)),
  );
  ok((await page.locator("#tip").innerText()).includes(`${series}: x = 65536, y = ${y}`));
});

test("a dot names all the benchmarks that lie there", async () => {
  const project = sample("solvers");
  const rows = project.rows("build/figures/qbf2011_scatter.csv");
  const isUnsolved = (row) => row[3] === "" && row[4] === "";
  const page = await project.open();
  const spot = await cornerOf(
    page.locator("#figures-qbf2011_scatter [data-part=marks] > path[marker-mid]"),
    rows.findIndex(isUnsolved),
  );
  await page.mouse.move(...spot);
  match(await page.locator("#tip").innerText(), /^515 points/);
  await page.mouse.click(...spot);
  const names = (await page.locator("#explanation li").allTextContents()).map((text) => text.replace("name = ", ""));
  deepEqual(
    names.sort(),
    rows
      .filter(isUnsolved)
      .map((row) => row[2])
      .sort(),
  );
});

test("a dot names the points that were left undrawn under it", async () => {
  const same = Array.from({ length: 5000 }, (_, nth) => `b${nth},1,1`);
  const runs = ["benchmark,size,time", ...same, "far,9,9", ""].join("\n");
  const page = await synthetic(
    "covered",
    runs,
    "[figure.f]\nkind = 'scatter'\nfrom = 'runs'\nx = 'size'\ny = 'time'\ndraw = 'pgfplots'",
  ).open();
  match(await page.locator("#figures-f").innerText(), /drawn once/);
  await page.mouse.move(...(await cornerOf(page.locator("[data-part=marks] > path"), 0)));
  match(await page.locator("#tip").innerText(), /^5,000 points/);
});

test("on a phone, figures can be read, and a tap names a point", async () => {
  const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
  for (const project of [sample("sweep"), sample("solvers"), tutorial()]) {
    const page = await project.open(phone);
    const sizes = await page
      .locator("figure text")
      .evaluateAll((texts) =>
        texts.map((text) => Number(text.getAttribute("font-size")) * text.ownerSVGElement.getScreenCTM().a),
      );
    ok(Math.min(...sizes) >= 9, `${Math.min(...sizes)} px`);
    equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
  const page = await tutorial().open(phone);
  const spot = await cornerOf(page.locator('#figures-cactus [data-part=marks][data-series="0"] > path').first(), 20);
  await page.touchscreen.tap(...spot);
  match(await page.locator("#tip").innerText(), /x = 21, y = [\d.]+, name = \w+-\d+/);
  ok(await page.locator("#explanation").isHidden());
  await page.touchscreen.tap(...spot);
  ok(await page.locator("#explanation").isVisible());
});

async function zoomIn(page, plot, share) {
  await plot.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await plot.boundingBox();
  await page.mouse.move(x + (width * (1 - share)) / 2, y + (height * (1 - share)) / 2);
  await page.mouse.down();
  await page.mouse.move(x + (width * (1 + share)) / 2, y + (height * (1 + share)) / 2);
  await page.mouse.up();
}

function panels() {
  const lines = "kind = 'lines'\nfrom = 'runs'\nx = 'size'\ny = 'time'\n";
  const recipe = `[figure.f]\n${lines}panel = 'part'\nshare = 'both'\n[figure.g]\n${lines}y_format = '{}×'`;
  return synthetic("panels", "part,size,time\na,1,10\na,9,300\nb,1,20\nb,9,600\n", recipe);
}

test("a panel that shares its axis with a zoomed one gets ticks of its own", async () => {
  const page = await panels().open();
  await zoomIn(page, page.locator("#figures-f .plot").first(), 0.3);
  const [, y] = await cornerOf(page.locator('#figures-f [data-part=marks][data-panel="1"] > path').last(), 1);
  const tick = await page.locator("#figures-f .zoomed text", { hasText: /^600$/ }).boundingBox();
  ok(Math.abs(tick.y + tick.height / 2 - y) < 2);
});

test("an axis with a format keeps two ticks at any zoom", async () => {
  const page = await panels().open();
  for (let round = 0; round < 3; round++) await zoomIn(page, page.locator("#figures-g .plot"), 0.3);
  ok((await page.locator("#figures-g .zoomed text", { hasText: "×" }).count()) >= 2);
});

test("points share one list of a long baseline", async () => {
  const runs = Array.from({ length: 200 }, (_, nth) => `0,2\n${nth + 1},3`);
  const recipe = "[figure.f]\nkind = 'lines'\nfrom = 'runs'\nx = 'size'\ny = 'time'\nrelative_to = '0'";
  const project = synthetic("baseline", ["size,time", ...runs, ""].join("\n"), recipe);
  const page = await project.open({}, `file://${project.page}#explain=f[7]`);
  const panel = page.locator("#explanation");
  equal(await panel.locator(".count").textContent(), "1 row");
  await panel.getByText("f (shared rows) = 200 rows").click();
  equal(await panel.locator(".count").textContent(), "200 rows");
});
