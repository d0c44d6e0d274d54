//! report.html, used in headless Chromium.

use crate::fixture::{COMPARE, Folder, RUNS, Run, contains};

/// Runs at the end of the page, and replaces it with what it saw.
const VISIT: &str = r##"<script>
const rows = () => [...document.querySelectorAll("[data-name=t] tbody tr:not([hidden], .total)")].map((row) => row.cells[0].textContent).join();
const seen = [rows()];
const head = [...document.querySelectorAll("[data-name=t] .heads th")].find((head) => head.textContent.startsWith("PAR-2"));
head.click(); head.click();
seen.push(rows());
const filter = document.querySelector("input");
filter.value = "OLD"; filter.dispatchEvent(new Event("input"));
seen.push(rows());
document.querySelector("[data-name=t] tbody tr:not([hidden]) td:nth-child(3) button").click();
seen.push(document.getElementById("explanation").hidden, document.getElementById("explanation").textContent);
seen.push([...document.querySelectorAll("figure svg title")].map((title) => title.textContent).join());
document.querySelector("figure [data-explain]").dispatchEvent(new Event("click", { bubbles: true }));
seen.push("mark: " + document.querySelector("#explanation h3").textContent);
seen.push("images: " + document.images.length, "requests: " + performance.getEntriesByType("resource").length);
document.body.replaceChildren("SEEN " + seen.join(" | "));
</script>"##;

#[test]
#[ignore = "needs Chromium"]
fn numbers_explain_themselves_tables_sort_and_filter_and_text_stays_text() {
    let runs = RUNS.replace(",a,", ",</script><img src=x>,");
    let folder = Folder::project(
        &runs,
        &format!("{COMPARE}[table.t]\nfrom = \"main_tools\"\n[figure.s]\nkind = \"scatter\"\nfrom = \"main\""),
    );
    folder.ok(&["build"]);
    folder.write("visit.html", folder.read("build/report.html") + VISIT);
    let quiet = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ];
    let mut chromium = folder.program(&std::env::var("CHROMIUM").unwrap_or("chromium".to_owned()), &quiet);
    #[cfg(unix)]
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.args([
        format!("--user-data-dir={}", folder.path("profile").display()),
        "--dump-dom".to_owned(),
        format!("file://{}", folder.path("visit.html").display()),
    ]);
    let page = Run::of(&mut chromium).exits(0).stdout;
    let name = "&lt;/script&gt;&lt;img src=x&gt;";
    contains(
        &page,
        &[
            "SEEN new,old,bad | bad,old,new | old | false",
            "main.old.solved = 3",
            &format!("old, {name}"),
            "ok runs.csv:5",
            &format!("s[{name}] = 2"),
            &format!("mark: s[{name}] = 2"),
            "images: 0 | requests: 0",
        ],
    );
}
