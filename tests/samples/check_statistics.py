"""Sets the statistics against scipy's on seeded synthetic samples, and `compare` against benchstat's own output.

Usage: check_statistics.py BINARY SAMPLES
"""

import csv
import json
import math
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Numbers = NDArray[np.float64]
TOOLS = ["a", "b", "c", "d"]
RECIPE = """
source.runs = { path = "runs.csv" }
[compare.c]
from = "runs"
tool = "tool"
benchmark = "benchmark"
measure = "time"
baseline = "a"
repeats = "median"
correction = "%s"
all_pairs = true
mean_ranks = true
"""


class Checks:
    def __init__(self, binary: str) -> None:
        self.binary = binary
        self.count = 0
        self.faults: list[str] = []

    def run(self, folder: Path, *arguments: str) -> Any:
        done = subprocess.run([self.binary, *arguments, "--json"], cwd=folder, capture_output=True, check=True)
        return json.loads(done.stdout)

    def equal(self, what: str, found: float | str | None, expected: float | str) -> None:
        self.count += 1
        if isinstance(expected, str) or isinstance(found, str):
            is_right = found == expected
        elif found is None:
            is_right = math.isnan(expected)
        else:
            is_right = math.isclose(found, expected, rel_tol=1e-7, abs_tol=1e-13)
        if not is_right:
            self.faults.append(f"{what}: {found}, not {expected}")


def u_test(first: Numbers, second: Numbers) -> tuple[float, float]:
    """scipy's exact method ignores ties, so small samples with ties go through all permutations."""
    has_ties = len(set(first) | set(second)) < len(first) + len(second)
    small = stats.PermutationMethod(n_resamples=np.inf) if has_ties else "exact"
    result = stats.mannwhitneyu(first, second, method=small if max(len(first), len(second)) <= 50 else "asymptotic")
    return float(result.statistic), float(result.pvalue)


def holm(p_values: list[float]) -> list[float]:
    """scipy has none, so this is the definition."""
    order = sorted(p_values)
    return [min(1.0, max((len(order) - rank) * q for rank, q in enumerate(order) if q <= p)) for p in p_values]


def check_sql(checks: Checks, folder: Path, random: np.random.Generator, size: int, decimals: int) -> None:
    x = random.lognormal(size=size).round(decimals)
    y = (0.3 * x + random.normal(size=size)).round(decimals)
    flag = np.arange(size) % 3 == 0
    rows = [f"{one},{other},{int(first)}" for one, other, first in zip(x, y, flag, strict=True)]
    (folder / "points.csv").write_text("\n".join(["x,y,flag", *rows, ""]))
    line, spearman = stats.linregress(x, y), stats.spearmanr(x, y)
    interval = stats.quantile_test(x).confidence_interval(0.95)
    a12 = stats.mannwhitneyu(x[flag], x[~flag]).statistic / flag.sum() / (~flag).sum()
    expected = {
        "pearson(x, y)": stats.pearsonr(x, y).statistic,
        "pearson_p(x, y)": stats.pearsonr(x, y).pvalue,
        "spearman(x, y)": spearman.statistic,
        "spearman_p(x, y)": spearman.pvalue,
        "fit_slope(x, y)": line.slope,
        "fit_intercept(x, y)": line.intercept,
        "fit_r2(x, y)": line.rvalue**2,
        "iqm(x)": stats.trim_mean(x, 0.25),
        "median_ci_low(x)": interval.low,
        "median_ci_high(x)": interval.high,
        "a12(x, flag)": a12,
        "cliffs_delta(x, flag)": np.sign(x[flag][:, None] - x[~flag]).mean(),
    }
    found = checks.run(folder, "query", f"SELECT {', '.join(expected)} FROM runs", "points.csv")[0]
    for (name, number), own in zip(expected.items(), found.values(), strict=True):
        checks.equal(f"{name} of {size}", own, number)


def check_changes(checks: Checks, folder: Path, samples: dict[str, list[Numbers]]) -> None:
    for correction in ("none", "holm", "bh"):
        (folder / "report.toml").write_text(RECIPE % correction)
        rows = checks.run(folder, "query", "SELECT * FROM c_changes WHERE tool = 'b'")
        tests = [u_test(own, other) for own, other in zip(samples["b"], samples["a"], strict=True)]
        plain = [p for _, p in tests]
        corrected = {"none": plain, "holm": holm(plain), "bh": stats.false_discovery_control(plain)}[correction]
        wins = 0
        for row, (u, _), p, own, other in zip(rows, tests, corrected, samples["b"], samples["a"], strict=True):
            checks.equal("u", row["u"], u)
            checks.equal(f"p ({correction}) of {len(own)}", row["p"], p)
            checks.equal("a12", row["a12"], u / len(own) / len(other))
            checks.equal("median", row["value"], float(np.median(own)))
            checks.equal("interval", row["high"], stats.quantile_test(own).confidence_interval(0.95).high)
            wins += p < 0.05 and u < len(own) * len(other) / 2
        checks.equal("wins", checks.run(folder, "values")["c.b.significant_wins"]["value"], wins)


def check_field(checks: Checks, folder: Path, samples: dict[str, list[Numbers]]) -> None:
    medians = {tool: np.array([np.median(own) for own in samples[tool]]) for tool in TOOLS}
    values = checks.run(folder, "values")
    friedman = stats.friedmanchisquare(*medians.values())
    in_sql = "SELECT friedman_q(value, tool, benchmark) AS q, friedman_p(value, tool, benchmark) AS p FROM c_runs"
    of_sql = checks.run(folder, "query", in_sql)[0]
    for name, expected in [("q", friedman.statistic), ("p", friedman.pvalue)]:
        checks.equal(f"friedman_{name}", values[f"c.friedman_{name}"]["value"], expected)
        checks.equal(f"friedman_{name}()", of_sql[name], expected)
    ranks = stats.rankdata(list(medians.values()), axis=0).mean(axis=1)
    for tool, rank in zip(TOOLS, ranks, strict=True):
        checks.equal("mean rank", values[f"c.{tool}.mean_rank"]["value"], rank)
        checks.equal("iqm", values[f"c.{tool}.iqm"]["value"], stats.trim_mean(np.concatenate(samples[tool]), 0.25))

    rows = {(row["tool"], row["opponent"]): row for row in checks.run(folder, "query", "SELECT * FROM c_all_pairs")}
    pairs = list(combinations(TOOLS, 2))
    for (tool, opponent), p in zip(pairs, holm([rows[pair]["p"] for pair in pairs]), strict=True):
        row, own, other = rows[tool, opponent], medians[tool], medians[opponent]
        differences = (own - other).round(9)
        checks.equal(
            "p of a pair",
            row["p"],
            stats.wilcoxon(differences, method=stats.PermutationMethod(n_resamples=np.inf)).pvalue,
        )
        checks.equal("p over all pairs", rows[opponent, tool]["p_holm"], p)
        checks.equal("speed-up of a pair", row["speedup"], stats.gmean(other / own))
        checks.equal("spearman of a pair", row["spearman"], stats.spearmanr(own, other).statistic)
        checks.equal("pearson of a pair", row["pearson"], stats.pearsonr(own, other).statistic)
        checks.equal("slope of a pair", row["slope"], stats.linregress(other, own).slope)


def check_compare(checks: Checks, folder: Path, random: np.random.Generator) -> None:
    """Each benchmark has its size, and its decimals: few give ties."""
    shapes = [(4, 6), (5, 0), (6, 0), (7, 6), (7, 0), (12, 6), (20, 6), (50, 9), (51, 1), (80, 6)]
    samples: dict[str, list[Numbers]] = {tool: [] for tool in TOOLS}
    lines = ["tool,benchmark,time"]
    for tool, shift in zip(TOOLS, [0.0, -1.5, 0.3, 0.0], strict=True):
        for benchmark, (size, decimals) in enumerate(shapes):
            times = random.normal(10 + benchmark + shift, 1, size).round(decimals)
            samples[tool].append(times)
            lines += [f"{tool},b{benchmark},{time}" for time in times]
    (folder / "runs.csv").write_text("\n".join([*lines, ""]))
    check_changes(checks, folder, samples)
    check_field(checks, folder, samples)


def check_benchstat(checks: Checks, folder: Path) -> None:
    found = checks.run(folder, "compare", "old.txt", "new.txt")["metrics"][0]
    with (folder / "benchstat-old-new.expected.csv").open() as file:
        *benchmarks, geomean = list(csv.reader(file))[5:]
    for row, expected in zip([*found["benchmarks"], *found["geomeans"]], [*benchmarks, geomean], strict=True):
        name, old, old_margin, new, margin, change, test = expected
        checks.equal(f"{name}: old", row["baseline_value"] / 1e9, float(old))
        checks.equal(f"{name}: new", row["value"] / 1e9, float(new))
        checks.equal(f"{name}: change", f"{row['change']:+.2%}" if row.get("significant", True) else "~", change)
        if test:
            checks.equal(f"{name}: test", f"p={row['p']:.3f} n={row['n']}", test)
            checks.equal(
                f"{name}: intervals", f"{row['baseline_margin']:.0%} {row['margin']:.0%}", f"{old_margin} {margin}"
            )


def main() -> None:
    checks = Checks(str(Path(sys.argv[1]).resolve()))
    random = np.random.default_rng(13)
    with tempfile.TemporaryDirectory() as folder:
        for size, decimals in [(5, 6), (6, 1), (9, 6), (17, 1), (40, 0), (101, 6), (1000, 2)]:
            check_sql(checks, Path(folder), random, size, decimals)
        for _ in range(2):
            check_compare(checks, Path(folder), random)
    check_benchstat(checks, Path(sys.argv[2]) / "gobench")
    print("\n".join([*checks.faults, f"{checks.count - len(checks.faults)} of {checks.count} statistics are right"]))
    sys.exit(bool(checks.faults))


if __name__ == "__main__":
    main()
