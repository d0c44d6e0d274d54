#!/usr/bin/env python3
"""Check the twelve figures of figures.toml against the gallery's EXPECTED.csv and NOTES.md files.

Numbers are read from each figure's CSV file, and texts and lines from its SVG file.
"""

import argparse
import csv
import math
import re
import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

RECIPE = Path(__file__).with_name("figures.toml")
LABELS: dict[str, str] = tomllib.loads(RECIPE.read_text())["labels"]
MOST_LINES_IN_THE_MEDIAN = 12
# The gallery lists this beside the bars, and does not draw it.
NOT_DRAWN = "mean_gflops_all_10_records"

Row = dict[str, str]
Check = tuple[bool, str]


@dataclass
class Visible:
    """What NOTES.md calls visible, as far as a program can see it."""

    # Each stands in the picture exactly once, so a legend that is repeated fails.
    once: list[str]
    # These follow each other, as ticks do.
    runs: list[list[str]] = field(default_factory=list)
    # How many texts match each pattern.
    counts: dict[str, int] = field(default_factory=dict)
    dash_patterns: int = 0


SYSTEMS = ["FC-pre", "Firecracker", "Cloud HV", "QEMU"]
VARIANTS = ["BOLT, nonpreemptive", "BOLT, 1 ms", "IOMP"]
VISIBLE = {
    "boot-cdf": Visible([*SYSTEMS, "Boot time (ms)"], [["0", "50", "100", "150", "200", "250"]], dash_patterns=3),
    "boot-and-io": Visible([*SYSTEMS, "Bare metal"], counts={r"\([ab]\) .*": 2}),
    "ssd-scaleout": Visible(
        ["Read", "Write", "libaio", "+IOPoll", "3.37×", "3.51×"],
        [["1", "2", "4", "8", "16", "32", "64"]],
        {r"SSD limit \((21|7\.8)M\)": 2, "SSD-bound": 2},
        dash_patterns=1,
    ),
    "postgres-speedup": Visible(
        ["1 (baseline 28.35 s)", "8 (baseline 3.97 s)", "14.29%", "24.81 s"],
        [["+RegBufs", "+IOPoll", "+SQPoll"] * 4],
        {r"\d+\.\d\d%": 12, r"\d+\.\d\d s": 12},
    ),
    "cholesky-bars": Visible([*VARIANTS, "BOLT, 10 ms", "0"], [["8×8", "12×12", "16×16", "20×20", "24×24"]]),
    "hpgmg-overhead": Visible([*VARIANTS, "BOLT, 10 ms", "0%", "0"]),
    "hpgmg-scaling": Visible(
        [*VARIANTS, "Baseline", "Ideal"], [["4", "8", "16", "28"], ["1×", "2×", "4×", "8×"]], dash_patterns=1
    ),
    "boot-stack": Visible(["38.4 ms", "42.7 ms", "9.1 ms"], [["VMM", "Unikraft guest"]], {r"3\.1 ms": 2}),
    "syscall-heatmap": Visible(["0%", "100%", "202"]),
    "runtime-breakdown": Visible(["100%", "97.5%"], counts={r"\d+\.\d%": 15}),
    "slowdown-bars": Visible(
        ["16×", "63.9×", "geomean"], [["bt9", "bt10", "bt11"]], {r"(\d\d\.\d|\d{3})×": 6}, dash_patterns=1
    ),
    "runtime-fit": Visible(["lua", "bash", "sqlite3", "WALI", "Docker", "QEMU", "Native", "4"], dash_patterns=1),
}


def shown(cell: str) -> str:
    # A quote keeps a spreadsheet from taking +IOPoll for a formula.
    name = cell.removeprefix("'")
    return LABELS.get(name, name)


def matching(rows: list[Row], **cells: str) -> list[Row]:
    return [row for row in rows if all(shown(row.get(column, "")) == cell for column, cell in cells.items())]


def number(rows: list[Row], column: str, **cells: str) -> float:
    [row] = matching(rows, **cells)
    return float(row[column])


def boots(rows: list[Row], series: str, x: str, quantity: str) -> float:
    if quantity == "bandwidth_MiB_s":
        return number(rows, "y", series=series, x=x)
    steps = [(float(row["x"]), float(row["y"])) for row in matching(rows, series=series) if row["rank"]]
    if quantity == "cdf":
        return max(share for time, share in steps if time <= float(x))
    return min(time for time, share in steps if share >= {"p50_ms": 0.5, "p99_ms": 0.99}[quantity])


def ssd_scaleout(rows: list[Row], series: str, x: str, quantity: str) -> float:
    operation, method = series.split(": ")
    rows = matching(rows, panel=operation.title())
    if quantity == "ratio":
        return number(rows, "ratio", layer="arrow", x=x)
    if quantity == "first_threads":
        return number(rows, "x", layer="span")
    return number(rows, "y", series=method, x=x, layer="")


def postgres_speedup(rows: list[Row], series: str, x: str, quantity: str) -> float:
    if series == "Baseline":
        return number(rows, "baseline", series="+IOPoll", group=x)
    if quantity == "mean_s":
        return number(rows, "absolute", series=series, group=x)
    return number(rows, "y", series=series, group=x)


def error_bar(rows: list[Row], **cells: str) -> float:
    return (number(rows, "high", **cells) - number(rows, "low", **cells)) / 2


def cholesky_bars(rows: list[Row], series: str, x: str, quantity: str) -> float:
    cells = {"series": series, "x": x.replace("x", "×")}
    return error_bar(rows, **cells) if quantity == "sd_gflops" else number(rows, "y", **cells)


def hpgmg_overhead(rows: list[Row], series: str, x: str, quantity: str) -> float:
    if quantity == "mean_s":
        return number([row for row in rows if row["layer"]], "y", x=x)
    if quantity == "overhead_sd_percent":
        return error_bar(rows, series=series, x=x)
    return number(rows, "y", series=series, x=x)


def hpgmg_scaling(rows: list[Row], series: str, x: str, _quantity: str) -> float:
    if series == "Ideal":
        return float(x) * number(rows, "y", layer="Ideal") / number(rows, "x", layer="Ideal")
    return number(rows, "y", series=series, x=x)


def syscall_heatmap(rows: list[Row], series: str, x: str, quantity: str) -> float:
    if series != "all":
        return 100 * number(rows, "value", y=series.removeprefix("row "), x=x.removeprefix("column "))
    cells = {
        "cells": rows,
        "labelled_cells": [row for row in rows if row["label"]],
        "cells_at_0_percent": matching(rows, value="0"),
        "cells_at_100_percent": matching(rows, value="1"),
    }
    return len(cells[quantity])


def bars(rows: list[Row], series: str, x: str, _quantity: str) -> float:
    return number(rows, "y", series=series, x=x)


def runtime_fit(rows: list[Row], series: str, x: str, quantity: str) -> float:
    return number(rows, quantity.removesuffix("_s"), layer="fit", series=series, panel=x)


# Each finds one of EXPECTED.csv's numbers among the rows of a figure.
FINDERS: dict[str, Callable[[list[Row], str, str, str], float]] = {
    "boot-cdf": boots,
    "boot-and-io": boots,
    "ssd-scaleout": ssd_scaleout,
    "postgres-speedup": postgres_speedup,
    "cholesky-bars": cholesky_bars,
    "hpgmg-overhead": hpgmg_overhead,
    "hpgmg-scaling": hpgmg_scaling,
    "boot-stack": bars,
    "syscall-heatmap": syscall_heatmap,
    "runtime-breakdown": bars,
    "slowdown-bars": bars,
    "runtime-fit": runtime_fit,
}


def read_rows(file: Path) -> list[Row]:
    return list(csv.DictReader(file.read_text().splitlines()))


def number_checks(gallery: Path, figures: Path) -> Iterator[Check]:
    expected = [row for file in gallery.glob("*/EXPECTED.csv") for row in read_rows(file)]
    expected = [row for row in expected if not row["display"].endswith("-table") and row["quantity"] != NOT_DRAWN]
    yield {row["display"] for row in expected} == set(FINDERS), "the gallery has other figures than these"
    for row in expected:
        plotted = read_rows(figures / f"{row['display']}.csv")
        found = FINDERS[row["display"]](plotted, row["series"], row["x"], row["quantity"])
        # Six digits are given.
        yield math.isclose(found, float(row["value"]), rel_tol=5e-6), f"{row}: found {found}"


def picture_checks(figures: Path) -> Iterator[Check]:
    for name, visible in VISIBLE.items():
        elements = list(ElementTree.parse(figures / f"{name}.svg").iter())
        texts = [element.attrib["aria-label"] for element in elements if "aria-label" in element.attrib]
        times = Counter(texts)
        for text in visible.once:
            yield times[text] == 1, f"{name} shows {text!r} {times[text]} times"
        for run in visible.runs:
            yield any(texts[at : at + len(run)] == run for at in range(len(texts))), f"{name} lacks {run}: {texts}"
        for pattern, count in visible.counts.items():
            found = [text for text in texts if re.fullmatch(pattern, text)]
            yield len(found) == count, f"{name} must have {count} texts like {pattern}: {found}"
        if visible.dash_patterns:
            patterns = {element.get("stroke-dasharray") for element in elements} - {None}
            yield len(patterns) >= visible.dash_patterns, f"{name} has too few kinds of dashed line"
        fonts = subprocess.run(["pdffonts", figures / f"{name}.pdf"], capture_output=True, text=True, check=True)
        yield "Libertinus" in fonts.stdout and "Type 3" not in fonts.stdout, f"{name}: {fonts.stdout}"


def length_check() -> Check:
    blocks = [block.splitlines() for block in RECIPE.read_text().split("\n\n")]
    lines = {block[0][2:]: len(block) - 1 for block in blocks if block[0][2:] in FINDERS}
    is_short = len(lines) == len(FINDERS) and statistics.median(lines.values()) <= MOST_LINES_IN_THE_MEDIAN
    return is_short, f"the recipes are too long: {lines}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchtex", type=Path)
    parser.add_argument("gallery", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as output:
        build = [given.benchtex, "build", RECIPE, "--strict", "--data", given.gallery, "--output", output]
        subprocess.run(build, check=True)
        figures = Path(output) / "figures"
        checks = [*number_checks(given.gallery, figures), *picture_checks(figures), length_check()]
    faults = [message for good, message in checks if not good]
    print(*faults, f"{len(checks) - len(faults)} passed, {len(faults)} failed", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
