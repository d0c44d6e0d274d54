#!/usr/bin/env python3
"""Run folders give the numbers that their makers recorded.

The repair tool's recipe is that of design.md. Those of Hydra and MLflow are the manual's.

usage: check_folders.py BENCHTEX SHARED
"""

import csv
import io
import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[2] / "docs/reference/run-folders.md"
LONGEST_SOURCE = 8
PRIORITY = ["PATCHED", "ALREADY_SAFE", "NO_PATCH", "TIMEOUT", "CRASH", "missing"]
BUCKETS = {"PATCHED": "patched", "ALREADY_SAFE": "safe"}
# The SQL for each row of an EXPECTED.csv.
QUERIES = {
    "jobs": "SELECT count(*) FROM runs",
    "jobs with metrics.json": "SELECT count(*) FROM runs WHERE status <> 'missing'",
    "job 0 model.name": "SELECT config_model_name FROM runs WHERE job = 0",
    "job 0 optim.name": "SELECT config_optim_name FROM runs WHERE job = 0",
    "mean test.acc width=32 lr=0.001": (
        "SELECT avg(metrics_test_acc) FROM runs WHERE config_model_width = 32 AND config_optim_lr = 0.001"
    ),
    "n width=128 lr=0.01": (
        "SELECT count(metrics_test_acc) FROM runs WHERE config_model_width = 128 AND config_optim_lr = 0.01"
    ),
    "active runs": "SELECT count(*) FROM runs WHERE meta_lifecycle_stage = 'active'",
}
# These go by which runs benchtex itself takes for results.
SECTIONS = """
[buckets.ends]
from = "runs"
cases.finished = "meta_status = 3 AND meta_lifecycle_stage = 'active'"
rest = "other"

[value.accuracy]
from = "runs"
where = "params_method = 'full'"
is = "avg(metrics_test_acc)"
"""
VALUES = {"active finished runs": "finished", "mean last test_acc of finished method=full": "accuracy"}
Check = tuple[bool, str]


def recipe_under(heading: str, page: Path) -> str:
    found = re.search(rf"^## {heading}\n+```toml\n(.*?)```", page.read_text(), re.DOTALL | re.MULTILINE)
    assert found, f"{page} has no recipe under {heading}"
    return found[1]


def output(benchtex: Path, project: Path, *words: str | Path) -> str:
    done = subprocess.run([benchtex, *words], cwd=project, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"benchtex {words[0]} failed:\n{done.stderr}")
    return done.stdout


def is_same(ours: object, theirs: object) -> bool:
    try:
        return math.isclose(float(str(ours)), float(str(theirs)), rel_tol=1e-12)
    except ValueError:
        return ours == theirs


def repair_checks(benchtex: Path, shared: Path, project: Path, seed: int) -> Iterator[Check]:
    subprocess.run([sys.executable, shared / "tools/make_runs.py", project, f"--seed={seed}"], check=True)
    (project / "report.toml").write_text(recipe_under("A folder is a run", shared / "design.md"))
    output(benchtex, project, "build")
    truth = defaultdict(list)
    for run in csv.DictReader((project / "truth.csv").open()):
        truth[run["tool"], run["kernel"]].append(run | {"status": run["status"] or "missing"})

    records = list(csv.DictReader(io.StringIO(output(benchtex, project, "query", "SELECT * FROM results"))))
    yield len(records) == len(truth), f"{len(records)} records for {len(truth)}"
    yield sum(record["status"] == "missing" for record in records) == 1, "one kernel must be missing"
    counts: Counter[tuple[str, str]] = Counter()
    for record in records:
        runs = truth[record["tool"], record["kernel"]]
        status = min((run["status"] for run in runs), key=PRIORITY.index)
        counts.update([(BUCKETS.get(status, "other"), record["tool"]), ("Total", record["tool"])])
        yield (record["status"], record["runs"]) == (status, "3"), f"{record} should be {status}"
        for column in ("time", "calls"):
            cells = [float(run[column]) for run in runs if run["status"] == status and run[column]]
            yield is_same(record[column], statistics.fmean(cells) if cells else ""), f"{record}: wrong {column}"
    cells_of_table = json.loads((project / "build/values.json").read_text())["cells"]
    for (bucket, tool), count in counts.items():
        key = f"outcomes[{bucket},{tool}]"
        yield cells_of_table[key]["value"] == count, f"{key} should be {count}"


def library_checks(benchtex: Path, folder: Path, heading: str, project: Path) -> Iterator[Check]:
    source = recipe_under(heading, MANUAL)
    yield len(source.splitlines()) <= LONGEST_SOURCE, f"the source for {heading} is too long"
    project.mkdir()
    (project / "report.toml").write_text(source + (SECTIONS if heading == "MLflow" else ""))
    values = json.loads(output(benchtex, project, "values", "--json", "--data", folder))
    for what, expected in list(csv.reader((folder / "EXPECTED.csv").open()))[1:]:
        if what in VALUES:
            found = values[VALUES[what]]["value"]
        else:
            found = output(benchtex, project, "query", QUERIES[what], "--data", folder).splitlines()[1]
        yield is_same(found, expected), f"{heading}: {what} is {found}, not {expected}"


def main() -> None:
    benchtex, shared = (Path(argument).resolve() for argument in sys.argv[1:])
    checks: list[Check] = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in (3, 4, 5):
            checks += repair_checks(benchtex, shared, Path(scratch, f"repairs-{seed}"), seed)
        for heading in ("Hydra", "MLflow"):
            runs = shared / "run-folders" / heading.lower()
            checks += library_checks(benchtex, runs, heading, Path(scratch, heading))
    faults = [message for good, message in checks if not good]
    print(*faults, f"{len(checks) - len(faults)} passed, {len(faults)} failed", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
