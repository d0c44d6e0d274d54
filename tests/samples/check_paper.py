#!/usr/bin/env python3
"""Build paper.toml in IEEEtran, acmart and Typst, and check its two tables against the gallery's own.

Each row of the gallery's .tex files must stand in the text of each PDF, and each expected figure in the values file.
"""

import argparse
import csv
import json
import math
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAPERS = {"ieee.tex": "latex", "acm.tex": "latex", "main.typ": "typst"}
SYSTEMS = {"Bare metal": "metal", "Firecracker": "fc", "Cloud HV": "chv", "QEMU": "qemu"}
COLUMNS = {
    "iops": "iops",
    "bandwidth_MiB_s": "bandwidth",
    "p99_qd1_us": "p99",
    "Default": "plain",
    "DCE+LTO": "dce_lto",
    "Bytes saved": "bytes_saved",
    "Saved": "saved",
    "Smaller by": "smaller",
}
FACTORS = {"KiB": 2**10, "MiB": 2**20, "percent": 0.01}
# With the blanks taken out: a cited cell, and a citation in a caption, a header and a legend.
PHRASES = ["shrinksby48.0%to832.9KiB,whichis1.92×smaller", "underFirecracker[1]", "Iops[1]", "Wali[1]"]

Check = tuple[bool, str]


def squeezed(text: str) -> str:
    return re.sub(r"\s", "", text).lower()


def number_checks(gallery: Path, output: Path) -> Iterator[Check]:
    cells = json.loads((output / "values.json").read_text())["cells"]
    for artifact, table in [("firecracker", "fio-table"), ("unikraft", "image-size-table")]:
        with (gallery / artifact / "EXPECTED.csv").open() as file:
            expected = [row for row in csv.DictReader(file) if row["display"] == table]
        yield bool(expected), f"nothing is expected of {table}"
        for row in expected:
            if table == "fio-table":
                key = f"{table}[{row['x']}.{SYSTEMS[row['series']]},{COLUMNS[row['quantity']]}]"
            else:
                key = f"{table}[{row['x']},{COLUMNS[row['series']]}]"
            wanted = float(row["value"]) * FACTORS.get(row["quantity"], 1)
            yield math.isclose(cells[key]["value"], wanted, rel_tol=1e-5), f"{key} is {cells[key]}, not {wanted}"


def reference_rows(gallery: Path) -> Iterator[str]:
    """The first table has its jobs as headings here, not as a column."""
    for file, first_cell in [("firecracker/fio-table.tex", 1), ("unikraft/image-size-table.tex", 0)]:
        for line in (gallery / file).read_text().split("\\midrule\n")[1].splitlines():
            if "&" in line:
                yield "".join(line.split("&")[first_cell:]).replace("$\\times$", "×").replace("\\", "")


def page_checks(gallery: Path, pdf: Path) -> Iterator[Check]:
    text = squeezed(subprocess.run(["pdftotext", "-raw", pdf, "-"], capture_output=True, text=True, check=True).stdout)
    for wanted in [*reference_rows(gallery), *PHRASES]:
        yield squeezed(wanted) in text, f"{pdf.name} lacks {wanted!r}"
    recipe = tomllib.loads((HERE / "paper.toml").read_text())
    for name, figure in recipe["figure"].items():
        caption = figure["caption"] if isinstance(figure["caption"], str) else "of Firecracker [1]."
        yield squeezed(caption) in text, f"{pdf.name} lacks the figure {name}"
    yield "\\" not in text and "#smallcaps" not in text, f"{pdf.name} shows its markup"
    if f"{pdf.stem}.tex" in PAPERS:
        log = pdf.parent / ".benchtex/latex" / f"{pdf.stem}.log"
        flaws = re.findall(r"Overfull.*|.*compatibility mode.*", log.read_text(errors="replace"))
        yield not flaws, f"{log.name}: {flaws}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchtex", type=Path)
    parser.add_argument("gallery", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder to leave the papers in")
    given = parser.parse_args()
    checks: list[Check] = []
    with tempfile.TemporaryDirectory() as scratch:
        for main_file, templates in PAPERS.items():
            folder = (given.keep or Path(scratch)) / Path(main_file).stem
            folder.mkdir(parents=True, exist_ok=True)
            recipe = {"preset": HERE / "paper.toml", "templates": HERE / "paper" / templates, "main": main_file}
            (folder / "report.toml").write_text("".join(f"{key} = '{value}'\n" for key, value in recipe.items()))
            subprocess.run([given.benchtex, "build", folder, "--strict", "--pdf", "--data", given.gallery], check=True)
            checks += number_checks(given.gallery, folder / "build")
            checks += page_checks(given.gallery, folder / "build" / Path(main_file).with_suffix(".pdf"))
    faults = [message for good, message in checks if not good]
    print(*faults, f"{len(checks) - len(faults)} passed, {len(faults)} failed", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
