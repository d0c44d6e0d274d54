#!/usr/bin/env python3
"""Check benchtex against figures that other tools gave for real files.

The figures are from pandas, numpy, scipy and BenchExec's table-generator, and for the campaigns from
GPURepair's own generator. Each is compared to the digits that it is written with.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

HERE = Path(__file__).parent
LONGEST_RECIPE = 25
LONGEST_SOURCE = 8


def values(*keys: str) -> str:
    return "SELECT " + ", ".join(f"val('{key}')" for key in keys)


def timing(suite: str, condition: str) -> str:
    joined = "commands c JOIN medians m USING (suite, command)"
    return f"SELECT c.runs, c.time, c.time_stddev, m.time FROM {joined} WHERE suite = '{suite}' AND {condition}"


# Each recipe's queries, with any settings after `--`, and the rows that they must give, separated by `;`.
EXPECTED = {
    "qbf": {
        "SELECT tool, solved, timeout, memout, [unique], par2, time_solved FROM main_tools": (
            "sKizzo 789 0 579 98 3140.6971 127673.60; sSolve 707 661 0 109 3587.2700 148185.30;"
            "QuBE 671 597 100 37 3764.9907 132107.21; 2clsQ 542 701 125 8 4494.8453 201748.42;"
            "quantor 387 65 916 17 5184.8996 29742.60"
        ),
        values("main.virtual_best.solved", "main.virtual_best.par2", "main.common"): "1054 1726.5730 241",
        "SELECT both, only_tool, only_baseline, speedup, speedup_n, ratio_of_sums, w, p FROM main_pairs"
        " WHERE tool = 'sKizzo'": "536 253 171 2.245610 491 1.251851 62582 0.0089567",
        values("variant.sKizzo.speedup", "variant.sKizzo.speedup_n"): "3.073729 536",
        values("variant.sKizzo.w", "variant.sKizzo.p") + " -- population=all": "187932.5 6.698e-07",
    },
    "sat": {
        "SELECT tool, solved, [unique], par2 FROM main_tools WHERE rank IN (1, 2, 42) OR tool = 'kissat-3.1.0'"
        " ORDER BY rank": (
            "SBVA-sbva_cadical 284 0 3274.0119; Kissat_MAB_prop_pr-no_sym 272 1 3596.7290;"
            "kissat-3.1.0 253 0 4050.738; MiniSat+XorEngine 86 4 7961.1711"
        ),
        values("main.virtual_best.solved", "main.virtual_best.par2", "main.common"): "346 1679.8958 59",
        "SELECT sum([unique]), val('main.BreakID-kissat-low.sh.unique') FROM main_tools": "15 6",
        "SELECT both, speedup, ratio_of_sums, w, p FROM main_pairs LIMIT 1": "240 0.674545 1.209434 13805 0.542949",
        "SELECT count(DISTINCT family) FROM main_families": "64",
    },
    "benchexec": {
        "SELECT runs, correct, correct_true, wrong, cputime FROM sums": (
            "482 338 196 8 10737.366230207; 484 315 181 8 14076.970390952;"
            "484 321 184 8 13219.951640112; 6 1 1 4 0.010015112"
        ),
        "SELECT cputime_correct, cputime_wrong, score FROM sums LIMIT 3": (
            "3743.110746075 37.362477339 342; 5251.893887449 60.411919593 304; 4857.712683689 55.076417789 313"
        ),
        "SELECT tool, timeout, error, unknown, solved, [unique], par2 FROM main_tools ORDER BY tool": (
            "A 112 7 17 338 16 43.9320; B 137 7 17 315 1 52.7518; C 131 7 17 321 1 50.4498"
        ),
        values("main.virtual_best.solved", "main.virtual_best.par2", "main.common"): "341 43.2338 310",
        values("main.A.both", "main.A.speedup"): "319 1.646970",
    },
    "hyperfine": {
        timing("walky-v0", "c.n IN (3, 13) ORDER BY c.n"): (
            "10 0.121585592 0.00152233833 0.121162788; 10 124.207001 0.118599118 124.232517"
        ),
        timing("walky-v4", "c.n IN (13, 25) ORDER BY c.n"): (
            "10 0.148031396 0.00872969308 0.143567887; 10 9.4093571 0.0109074932 9.40629483"
        ),
        timing("3em", "command REGEXP '(bench|_fh|js)$'"): (
            "20 2.34611164 0.127101504 2.33984531; 20 0.0403165683 0.000385264422 0.0402025558;"
            "20 6.2694244 0.450190631 6.09177299"
        ),
        timing("mdfind-old", "1"): "3 0.0384392561 0.00159381252 0.0385726637",
        values("main.walky-v4.speedup", "main.walky-v4.speedup_n", "main.walky-v0.missing"): "3.171011 11 12",
    },
    "gbench": {
        "SELECT n, mean_ns, median_ns, stddev_ns FROM cxxgraph"
        " WHERE benchmark IN ('BM_EdgeCreation', 'BM_FWDirected', 'AddEdgeX/65536') ORDER BY _line": (
            "20 14.4680429 14.3995931 0.31859027; 20 60975.6912 60477.3151 1278.78292;"
            "20 4.52765889e10 4.52845066e10 89557200.4"
        ),
        "SELECT n, mean_ns FROM frodo ORDER BY mean_ns": (
            "10 471.774289e3; 10 955.307764e3; 10 30.7158596e6; 10 67.6785171e6; 10 21057.5072e6; 10 67.972896e9"
        ),
        "SELECT count(*), count(real_time_ns), count(DISTINCT family) FROM scope_runs": "3865 3864 24",
        "SELECT real_time_ns, cpu_time_ns FROM scope_runs LIMIT 1": "18806.754 722537429",
    },
}


# Queries over gallery.toml, with figures that the gallery's own script gives, or its notes.
GALLERY = {
    "SELECT boot FROM boots WHERE system = 'fc-api' ORDER BY boot LIMIT 1 OFFSET 249": "160.85",
    "SELECT preconfigured_ms FROM parallel_boots WHERE system = 'fc-api' ORDER BY 1 LIMIT 1 OFFSET 989": "146",
    "SELECT iops, bw / 1024.0 FROM fio WHERE system = 'metal' AND op = 'read' AND job = '4k'": "301182 1176.49",
    "SELECT clat_ns_percentile_99_000000 / 1e3 FROM fio WHERE system = 'metal' AND op = 'read' AND job = '4k-qd1'": (
        "98.816"
    ),
    "SELECT sum(iops) FROM ssd WHERE libaio = 'True' AND write = 'False' AND num_threads = 16": "5670336",
    "SELECT 100 * (mean(iif(mode = 0, ms, NULL)) / mean(iif(mode = 3, ms, NULL)) - 1) FROM postgres"
    " WHERE depth = 16 AND workers = 1": "7.287",
    "SELECT mean(gflops), stddev(gflops) FROM cholesky WHERE variant = 'bolt_nonpreemptive' AND tiles = 24": (
        "1845.22 17.5412"
    ),
    "SELECT mean(time) FROM hpgmg WHERE variant = 'bolt_fixed' AND cores = 16": "1.33064",
    "SELECT mean(guest_us) / 1000, mean(vmm_us) / 1000 FROM vmms WHERE vmm = 'qemu'": "0.0550385 38.3465",
    "SELECT rax, applications / 0.3 FROM calls JOIN needed_calls ON syscall = syscall_name WHERE syscall = 'futex'": (
        "202 66.6667"
    ),
    "SELECT bytes / 1024.0 FROM images WHERE app = 'helloworld' AND build = 'dce_lto'": "192.656",
    "SELECT a.wall / b.wall FROM wali a JOIN wali b USING (app, workload)"
    " WHERE app = 'lua' AND workload = 'bt16' AND a.mode = 'wali' AND b.mode = 'native'": "2.05081",
    "SELECT 100.0 * native / exec FROM overheads WHERE app = 'bash'": "23.6052",
}


def agrees(expected: str, found: str) -> bool:
    if expected == found or not found or not expected[0].isdigit() or expected[-1].isalpha():
        return expected == found
    unit = Decimal(10) ** int(Decimal(expected).as_tuple().exponent)
    return abs(Decimal(found) - Decimal(expected)) <= unit * Decimal("0.501")


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def query_check(benchtex: Path, recipe: Path, data: Path, query: str, text: str) -> tuple[bool, str]:
    sql, *settings = query.split(" -- ")
    done = run(benchtex, "query", sql, "-r", recipe, "--data", data, *(f"--set={one}" for one in settings))
    found, expected = list(csv.reader(done.stdout.splitlines()))[1:], [row.split() for row in text.split(";")]
    same_shape = [len(row) for row in found] == [len(row) for row in expected]
    good = same_shape and all(map(agrees, sum(expected, []), sum(found, [])))
    return good, f"{recipe.stem}: {query}\n  expected {expected}\n  found {found}\n{done.stderr}"


def sample_checks(benchtex: Path, samples: Path) -> Iterator[tuple[bool, str]]:
    for name, queries in EXPECTED.items():
        recipe = HERE / f"{name}.toml"
        yield len(recipe.read_text().splitlines()) <= LONGEST_RECIPE, f"{recipe} is too long"
        for query, text in queries.items():
            yield query_check(benchtex, recipe, samples, query, text)


def gallery_checks(benchtex: Path, gallery: Path) -> Iterator[tuple[bool, str]]:
    recipe = HERE / "gallery.toml"
    for source in recipe.read_text().split("\n\n")[1:]:
        yield len(source.splitlines()) <= LONGEST_SOURCE, f"this source is too long:\n{source}"
    for query, text in GALLERY.items():
        yield query_check(benchtex, recipe, gallery, query, text)


def campaign_checks(benchtex: Path, real: Path, synthetic: Path) -> Iterator[tuple[bool, str]]:
    strict = run(benchtex, "summary", real, "--strict")
    yield strict.returncode == 1, "--strict must fail on the real campaign"
    for warning in ("GPURepair has no result for 30 ", "AutoSync has no result for 32 ", "were not re-checked"):
        yield warning in strict.stderr, f"no warning says: {warning}"

    [explanation] = json.loads(run(benchtex, "explain", "cuda_repairable_gr_errors", "--json", "-r", real).stdout)
    yield len(explanation["rows"]) == 12, "cuda_repairable_gr_errors must list 12 kernels"
    for row in explanation["rows"]:
        has_none = "gpurepair_default" in row["no_result_in"]
        yield has_none == (row["cells"]["outcome"] == "MISSING"), f"{row['key']}: who has no result?"
        lines = [Path(one["file"]).read_text().splitlines()[one["line"] - 1] for one in row["runs"]]
        yield bool(lines) and all(row["key"] in line for line in lines), f"{row['key']}: wrong lines"

    for campaign in (real, synthetic):
        _, *rows, total = csv.reader((campaign / "report/tables/results.csv").read_text().splitlines())
        known = json.loads((campaign / "values.json").read_text())["values"]
        for column, language in ((2, "cuda"), (3, "cuda"), (4, "opencl")):
            cells = sum(int(row[column]) for row in rows if row[1] != "Subtotal" and row[column].isdigit())
            yield (
                cells == int(total[column]) == known[language]["value"],
                f"{campaign}: column {column} does not add up",
            )
    yield (synthetic / "report.html").stat().st_size < 3_000_000, "report.html is 3 MB or more"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("benchtex", "samples", "gallery", "real", "synthetic"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    checks = [
        *sample_checks(given.benchtex, given.samples),
        *gallery_checks(given.benchtex, given.gallery),
        *campaign_checks(given.benchtex, given.real, given.synthetic),
    ]
    faults = [message for good, message in checks if not good]
    print(*faults, f"{len(checks) - len(faults)} passed, {len(faults)} failed", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
