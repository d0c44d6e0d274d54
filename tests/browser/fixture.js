// Builds reports and opens them in Chromium. BENCHTEX names the binary, SHARED the real samples, CHROMIUM the browser.

import { deepEqual } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ROOT = resolve(import.meta.dirname, "../..");
const BENCHTEX = resolve(process.env.BENCHTEX ?? join(ROOT, "target/release/benchtex"));
export const SHARED = resolve(process.env.SHARED ?? join(ROOT, "../shared"));

export const run = (program, words, cwd) => execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe" });

const scratch = mkdtempSync(join(tmpdir(), "benchtex-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? run("which", ["chromium"]).trim() });
let mishaps = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  const seen = mishaps;
  mishaps = [];
  deepEqual(seen, []);
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

class Project {
  constructor(name, page = "build/report.html") {
    this.folder = join(scratch, name);
    this.page = join(this.folder, page);
    mkdirSync(this.folder);
  }

  benchtex(...words) {
    return run(BENCHTEX, words, this.folder);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** The rows of a CSV file that it wrote, without the header. */
  rows(name) {
    const cells = (line) => [...line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)];
    const lines = this.read(name).trimEnd().split("\n").slice(1);
    return lines.map((line) =>
      cells(`x,${line}`)
        .slice(1)
        .map((cell) => cell[1]?.replaceAll('""', '"') ?? cell[2]),
    );
  }

  /** Any error of the script, and any request for more than the page, fails the test. */
  async open(options = {}, address = pathToFileURL(this.page).href) {
    const settings = { viewport: { width: 1280, height: 900 }, permissions: ["clipboard-read", "clipboard-write"] };
    const page = await (await browser.newContext({ ...settings, ...options })).newPage();
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => mishaps.push(error.message));
    page.on("console", (message) => mishaps.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || mishaps.push(request.url()));
    await page.goto(address);
    if (options.javaScriptEnabled !== false) await page.waitForSelector("body[data-ready]");
    return page;
  }
}

const projects = new Map();

function once(name, page, make) {
  if (!projects.has(name)) {
    projects.set(name, new Project(name, page));
    make(projects.get(name));
  }
  return projects.get(name);
}

/** What `init` and `build` make of a sample folder. The cactus plot has all its tools. */
export function sample(name) {
  return once(name, undefined, (project) => {
    project.benchtex("init", join(SHARED, "samples", name));
    project.write("report.toml", project.read("report.toml").replace(/^top = 10 .*\n/m, ""));
    project.benchtex("build");
  });
}

export function tutorial() {
  return once("tutorial", undefined, (project) => {
    cpSync(join(ROOT, "docs/examples"), project.folder, { recursive: true });
    project.benchtex("init", "results.csv", "--limit", "300");
    project.benchtex("build");
  });
}

export function campaign() {
  return once("campaign", "runs/report.html", (project) => {
    run(join(SHARED, "tools/make_campaign.py"), ["runs"], project.folder);
    project.benchtex("summary", "runs");
  });
}

export function synthetic(name, runs, sections) {
  return once(name, undefined, (project) => {
    project.write("runs.csv", runs);
    project.write("report.toml", `${sections}\n[source.runs]\npath = "runs.csv"\n`);
    project.benchtex("build");
  });
}

/** The texts of a column, by its header, in the rows that are shown. */
export function column(within, header) {
  return within
    .locator("table")
    .first()
    .evaluate((table, header) => {
      const at = [...table.querySelectorAll(".heads th")].findIndex((head) => head.textContent === header);
      const rows = table.querySelectorAll("tbody tr:not(.heading, .total, .runs, [hidden])");
      return [...rows].map((row) => row.cells[at].textContent);
    }, header);
}

export const header = (within, name) =>
  within.locator(".heads").getByRole("button", { name: new RegExp(`^${name}( .)?$`) });

/** The number in the row that starts with `name`, under a header. */
export async function cell(section, name, head) {
  const at = (await section.locator(".heads th").allTextContents()).indexOf(head);
  const row = section.locator("tbody tr", { has: section.page().getByRole("cell", { name, exact: true }) });
  return row.first().locator("td").nth(at).locator("button");
}

/** Where on the screen a corner of a path lies; `nth` may count from the end. */
export async function cornerOf(path, nth) {
  await path.evaluate((element) => element.closest("figure").scrollIntoView({ block: "end" }));
  await path.page().evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  return path.evaluate((element, nth) => {
    const [x, y] = element
      .getAttribute("d")
      .match(/[-\d.]+ [-\d.]+/g)
      .at(nth)
      .split(" ");
    const spot = new DOMPoint(Number(x), Number(y)).matrixTransform(element.getScreenCTM());
    return [spot.x, spot.y];
  }, nth);
}
