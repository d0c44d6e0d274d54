"""Checks every figure in the EXPECTED.csv files of the harnesses: check_harnesses.py BINARY SAMPLES"""

import csv
import json
import math
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]
# What brings a figure to the unit that its format's tables have.
FACTORS = {("nsys", "MB"): 1e6, ("nvbench", "%"): 0.01}


@dataclass
class Query:
    """SQL that gives one number. `{it}` is the condition for the row's benchmark."""

    it: str
    quantities: dict[str, str]


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def of(column: str, further: str = "is_primary") -> str:
    return f"SELECT {column} FROM measurements WHERE {{it}} AND {further}"


def change(function: str) -> str:
    return f"SELECT {function} FROM samples WHERE {{it}}"


def gobench(row: Row) -> Query:
    name, _, key = row["benchmark"].rstrip("]").partition(" [")
    it = f"(benchmark = {text(name)} OR benchmark = {text(name + ' ' + key)})"
    if key.startswith("pkg="):
        it += f" AND package = {text(key[4:])}"
    metric = f"metric = {text({'ns/op': 'time', 'count': 'time', 'MB/s': 'throughput'}.get(row['unit'], row['unit']))}"
    whole = "status = 'ok' AND family != 'Chatty'"
    old, new = (f"median(value) FILTER (WHERE suite = '{side}')" for side in ("old", "new"))
    return Query(
        it,
        {
            "result lines": f"SELECT count(DISTINCT _line) FROM samples WHERE {whole}",
            "benchmarks": f"SELECT count(DISTINCT benchmark) FROM measurements WHERE {whole}",
            "median": of("median", metric),
            "mean": of("mean", metric),
            "samples": of("n", metric),
            "geomean of medians": "SELECT geomean(median) FROM measurements",
            "change of median": change(f"100 * ({new} / {old} - 1)"),
            "p against": change("mann_whitney_p(value, suite = 'old')"),
            "results split": "SELECT count(DISTINCT _line) FROM samples WHERE family = 'Chatty'",
            "--- FAIL": "SELECT count(*) FROM samples WHERE {it} AND status = 'failed'",
        },
    )


def jmh(row: Row) -> Query:
    method, _, rest = row["benchmark"].rstrip("]").partition(" [")
    mode, *parameters = rest.split() or [""]
    parts = [f"family LIKE {text('%.' + method)}", f"mode = {text(mode)}"]
    parts += [f"instr(benchmark || ' ', {text(f' {parameter} ')})" for parameter in parameters]
    samples = "FROM samples WHERE {it} AND is_primary"
    return Query(
        " AND ".join(parts),
        {
            "results": "SELECT count(DISTINCT benchmark) FROM measurements",
            "mean of 1/throughput": f"SELECT mean(1e9 / value) {samples}",
            "mean of fork 2": f"SELECT sum(value * count) / sum(count) {samples} AND process = 2",
            "mean": of("mean"),
            "median": of("median"),
            "99.9% half-width": of("score_error"),
            "·gc.alloc.rate.norm": of("mean", "metric = 'gc.alloc.rate.norm'"),
            "·gc.count": of("score", "metric = 'gc.count'"),
            "·gc.time": of("score", "metric = 'gc.time'"),
            "timed operations": of("n"),
        },
    )


def criterion(row: Row) -> Query:
    name, _, run = row["benchmark"].rstrip("]").partition(" [")
    return Query(
        f"benchmark = {text(name)} AND tool = {text(run or 'new')}",
        {
            "benchmarks": "SELECT count(*) FROM measurements WHERE is_primary AND tool != 'before'",
            "samples": of("n"),
            "mean": of("mean"),
            "median": of("median"),
            "slope": of("typical"),
            "typical time": of("typical"),
            "throughput": of("typical", "metric = 'throughput'"),
        },
    )


def pytest_benchmark(row: Row) -> Query:
    counted = "SELECT count(*) FROM measurements"
    quantities = {"benchmarks": counted, "rounds": of("n"), "mean": of("mean"), "median": of("median")}
    return Query(f"short_name = {text(row['benchmark'])}", quantities)


def pyperf(row: Row) -> Query:
    means = "SELECT mean(value) AS x FROM samples WHERE {it} GROUP BY process"
    return Query(
        f"benchmark = {text(row['benchmark'])}",
        {
            "benchmarks": "SELECT count(*) FROM measurements",
            "processes": of("processes"),
            "calibration runs": of("calibration_runs"),
            "values": of("n"),
            "median": of("median"),
            "mean": of("mean"),
            "standard deviation of the process means": f"SELECT stddev(x) FROM ({means})",
        },
    )


def time(row: Row) -> Query:
    return Query(
        f"position = {row['benchmark'].removeprefix('run ')}",
        {
            "runs that failed": "SELECT count(*) FROM runs WHERE status != 'ok'",
            "runs": "SELECT count(*) FROM runs",
            "wall time": "SELECT time FROM runs WHERE {it}",
            "user time": "SELECT user_time FROM runs WHERE {it}",
            "peak memory": "SELECT memory_bytes FROM runs WHERE {it}",
            "minor page faults": "SELECT minor_faults FROM runs WHERE {it}",
            "largest wall time": "SELECT max(raw_time) FROM runs",
            "sum of wall times": "SELECT sum(raw_time) FROM runs",
            "sum of user times": "SELECT sum(user_time) FROM runs",
        },
    )


def perfstat(row: Row) -> Query:
    name = row["benchmark"]
    block = name.removeprefix("block ") if name.startswith("block ") else "1"
    event = "cycles" if row["quantity"].startswith("cycles") else name
    events = f"FROM events WHERE block = {block}"
    column = {"duration_time": "time"}.get(name, name.replace("-", "_"))
    run = f"FROM runs WHERE position = {block}"
    return Query(
        f"event = {text(event)}",
        {
            "blocks without": "SELECT count(*) FROM runs WHERE time IS NULL",
            "blocks": "SELECT count(*) FROM runs",
            "events with a value": f"SELECT count(value) {events} AND unit IS NOT 'seconds'",
            "events not supported": f"SELECT count(*) {events} AND status = 'unsupported'",
            "event rows": "SELECT count(*) FROM events",
            "task-clock": f"SELECT task_clock {run}",
            "elapsed": f"SELECT time {run}",
            "mean elapsed": "SELECT mean(time) FROM runs",
            "cycles: share": f"SELECT counted_pct {events} AND {{it}}",
            "share of time": f"SELECT counted_pct {events} AND {{it}}",
            "cycles: +-": f"SELECT error_pct {events} AND {{it}}",
            "+-": f"SELECT error_pct {events} AND {{it}}",
            "cycles": f"SELECT cycles {run}",
            "instructions / cycles": f"SELECT 1.0 * instructions / cycles {run}",
            "value": f"SELECT {column} {run}",
            "sum over intervals": f"SELECT {column} {run}",
            "intervals": "SELECT count(DISTINCT interval) FROM events",
            "cells <not counted>": "SELECT count(*) FROM events WHERE status = 'uncounted'",
            "cells <not supported>": "SELECT count(*) FROM events WHERE status = 'unsupported'",
        },
    )


def nvbench(row: Row) -> Query:
    return Query(
        f"benchmark = {text(row['benchmark'])}",
        {
            "benchmarks": "SELECT count(DISTINCT family) FROM measurements",
            "states": "SELECT count(DISTINCT benchmark) FROM measurements",
            "skipped states": "SELECT count(*) FROM measurements WHERE status = 'skipped'",
            "geomean": "SELECT geomean(mean) FROM measurements WHERE metric = 'time'",
            "cold GPU mean": of("mean"),
            "cold samples": of("n"),
            "cold GPU noise": of("stddev / mean"),
            "batch GPU mean": of("mean", "metric = 'batch_time'"),
        },
    )


def profile(row: Row) -> Query:
    name = row["benchmark"]
    it = f"instr(benchmark, {text(name[:-3])}) = 1" if name.endswith("...") else f"benchmark = {text(name)}"
    rows, calls = "SELECT count(*) FROM measurements", "SELECT sum(n) FROM measurements"
    quantities = dict.fromkeys(["rows", "kernels"], rows) | dict.fromkeys(["launches", "operations", "calls"], calls)
    quantities |= {"dispatches": of("n") if name else calls, "total": "SELECT sum(total) FROM measurements"}
    return Query(it, quantities | {"mean": of("mean"), "median": of("median"), "share": of("share_pct")})


def lab(row: Row) -> Query:
    tasks = "SELECT domain, problem FROM runs GROUP BY domain, problem"
    common = f"{tasks} HAVING min(status = 'ok')"
    tool = f"tool = {text(row['benchmark'])}"
    measure = re.sub(r"mean (\w+) .*", r"\1", row["quantity"])
    return Query(
        f"algorithm = {text(row['benchmark'])}",
        {
            "runs with": "SELECT count(unexplained_errors) FROM runs",
            "runs": "SELECT count(*) FROM runs",
            "algorithms": "SELECT count(DISTINCT tool) FROM measurements",
            "tasks solved by all": f"SELECT count(*) FROM ({common})",
            "tasks": "SELECT count(DISTINCT benchmark) FROM measurements",
            "coverage": f"SELECT sum(mean) FROM measurements WHERE {tool} AND metric = 'coverage'",
            "mean": f"SELECT mean({measure}) FROM runs WHERE {{it}} AND (domain, problem) IN ({common})",
        },
    )


def rebench(row: Row) -> Query:
    family, tool, *values = row["benchmark"].split(" | ") if row["benchmark"] else ["", ""]
    columns = (
        ["param_suite", "extraargs", "warmup", "cores"] if len(values) == 4 else ["param_suite", "cores", "inputsize"]
    )
    parts = [f"family = {text(family)}", f"tool = {text(tool)}"]
    parts += [f"CAST({column} AS TEXT) = {text(value)}" for column, value in zip(columns, values, strict=False)]
    samples = "FROM samples WHERE {it} AND is_primary"
    return Query(
        " AND ".join(parts),
        {
            "data rows": "SELECT count(*) FROM samples",
            "rows of criterion total": "SELECT count(*) FROM samples WHERE is_primary",
            "configurations": "SELECT count(*) FROM measurements WHERE is_primary",
            "sessions": "SELECT max(sessions) FROM measurements",
            "values of total": f"SELECT count(*) {samples}",
            "mean of all": f"SELECT mean(value) {samples}",
            "median of all": f"SELECT median(value) {samples}",
            "invocations": of("processes"),
            "values after": of("n"),
            "mean after": of("mean"),
        },
    )


FORMATS: dict[str, Callable[[Row], Query]] = {
    "gobench": gobench,
    "jmh": jmh,
    "criterion": criterion,
    "pytest-benchmark": pytest_benchmark,
    "pyperf": pyperf,
    "time": time,
    "perfstat": perfstat,
    "nvbench": nvbench,
    "nsys": profile,
    "rocprof": profile,
    "lab": lab,
    "rebench": rebench,
}


def fault(binary: str, folder: Path, row: Row) -> str | None:
    query = FORMATS[folder.name](row)
    sql = next(sql for start, sql in query.quantities.items() if row["quantity"].startswith(start))
    files = ["old.txt", "new.txt"] if "against old.txt" in row["quantity"] else [row["file"]]
    command = [binary, "query", "--json", "--format", folder.name, sql.replace("{it}", query.it), *files]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr
    found = [number for result in json.loads(done.stdout) for number in result.values()]
    expected = float(row["value"]) * FACTORS.get((folder.name, row["unit"]), 1.0)
    if len(found) != 1 or found[0] is None or not math.isclose(found[0], expected, rel_tol=1e-8):
        return f"{found}, not {expected}"
    return None


def main() -> None:
    binary, samples = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2])
    checked, failed = 0, 0
    for name in FORMATS:
        with (samples / name / "EXPECTED.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                checked += 1
                if found := fault(binary, samples / name, row):
                    failed += 1
                    print(f"{name}/{row['file']}: {row['benchmark']}: {row['quantity']}: {found}")
    print(f"{checked - failed} of {checked} figures are right")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
