#!/usr/bin/env python3
"""Time benchtex beside its peers with hyperfine, and print a Markdown table.

Inputs are made once under target/bench/. A timed build starts without outputs unless it is a
rebuild, and each Python peer's results are checked against benchtex's before anything is timed.
"""

import argparse
import csv
import json
import math
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import inputs

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / "target" / "bench"
BENCHTEX = HERE.parent / "target" / "release" / "benchtex"
Command = list[str | Path]

BENCHEXEC_RECIPE = """\
[source.runs]
path = "integration-*.xml*"

[compare.main]
from = "runs"
tool = "tool"
benchmark = "benchmark"
measure = "cputime"
solved = "outcome = 'correct'"
limit = 60

[table.overview]
from = "main_tools"

[table.tasks]
from = "runs"
rows = ["benchmark"]
pivot = "tool"
columns = ["status", "cputime", "walltime", "memory"]
long = true
"""


@dataclass
class Case:
    work: str
    ours: Command
    # Each peer's name and command, and the greatest ratio of our time to its time.
    peers: list[tuple[str, Command, float]]
    most_megabytes: float = math.inf
    # What runs before each timed run.
    prepare: Command = field(default_factory=lambda: ["rm", "-rf", WORK / "out"])
    # Where the commands' output goes: hyperfine's `pipe` or `null`.
    output: str = "pipe"


@dataclass
class Delay:
    work: str
    seconds: Callable[[int], list[float]]
    most_seconds: float


def made(name: str, make: Callable[[Path], object]) -> Path:
    folder, done = WORK / name, WORK / f"{name}.done"
    if not done.exists():
        print(f"making {name}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        make(folder)
        done.touch()
    return folder


def rows(command: Command) -> list[list[str]]:
    return list(csv.reader(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()))


def check_same(what: str, ours: list[list[str]], theirs: list[list[str]]) -> None:
    def agree(a: str, b: str) -> bool:
        return a == b or (a != "" and b != "" and math.isclose(float(a), float(b), rel_tol=1e-3, abs_tol=1e-12))

    for mine, other in zip(ours, theirs, strict=True):
        if not all(agree(a, b) for a, b in zip(mine, other, strict=True)):
            sys.exit(f"{what} disagrees with benchtex:\n{other}\n{mine}")


def summary(kernels: int) -> tuple[Path, Command]:
    def make(folder: Path) -> None:
        subprocess.run([sys.executable, HERE / "make_campaign.py", folder, f"--kernels={kernels}"], check=True)

    folder = made(f"campaign-{kernels}", make)
    return folder, [BENCHTEX, "summary", folder, "--output", WORK / "out"]


def beside_ripgrep(work: str) -> Case:
    folder, ours = summary(748)
    return Case(
        f"`summary`, 748 kernels: {work}", ours, [("`rg -uuu -c ^`", ["rg", "-uuu", "-c", "^", folder], 0.9)], 100
    )


def campaign() -> Case:
    return beside_ripgrep("first build")


def rebuild() -> Case:
    return replace(beside_ripgrep("rebuild, nothing changed"), prepare=summary(748)[1])


def rebuild_changed() -> Case:
    return replace(beside_ripgrep("rebuild over other results"), prepare=summary(700)[1])


def large_campaign() -> Case:
    return Case("`summary`, 7,480 kernels", summary(7480)[1], [("748 kernels", summary(748)[1], 11)], 400)


def folders_report(kernels: int) -> tuple[Path, Command]:
    folder = made(f"folders-{kernels}", lambda folder: inputs.run_folders(folder, kernels))
    return folder, [BENCHTEX, "build", folder, "--output", WORK / "out"]


def run_folders() -> Case:
    folder, ours = folders_report(2000)
    peer: Command = ["rg", "-uuu", "-c", "^", folder / "runs"]
    return Case("30,000 run folders to a report", ours, [("`rg -uuu -c ^`, discarded", peer, 1.5)], output="null")


def many_run_folders() -> Case:
    return Case("120,000 run folders to a report", folders_report(8000)[1], [("30,000", folders_report(2000)[1], 4.4)])


def benchexec(samples: Path) -> Case:
    recipe = made("benchexec", lambda folder: (folder / "report.toml").write_text(BENCHEXEC_RECIPE))
    generator = Path(sys.executable).with_name("table-generator")
    peer: Command = [generator, "-q", "-o", WORK / "out", *sorted(samples.glob("integration-*"))]
    ours: Command = [BENCHTEX, "build", recipe, "--data", samples, "--output", WORK / "out"]
    return Case("three BenchExec files to tables and HTML", ours, [("`table-generator`", peer, 1 / 20)])


def compare() -> Case:
    folder = made("compare", inputs.million_runs)
    columns = ["tool", "solved", "unique", "par2", "time_common", "wins", "losses", "ratio_of_sums", "p_holm"]
    sql = f"SELECT {', '.join(f'[{name}]' for name in columns)} FROM main_tools ORDER BY tool"
    ours, peers = rows([BENCHTEX, "query", sql, "-r", folder])[1:], []
    for name, ratio in (("pandas", 1 / 2), ("polars", 1.0)):
        peer: Command = [sys.executable, HERE / "peers" / f"compare_{name}.py", folder / "runs.csv"]
        header, *theirs = rows(peer)
        check_same(name, ours, [[row[header.index(column)] for column in columns] for row in theirs])
        peers.append((name, peer, ratio))
    return Case("`[compare]`, a million runs", [BENCHTEX, "build", folder, "--output", WORK / "out"], peers, 500)


def pyperf() -> Case:
    folder = made("pyperf", inputs.pyperf_files)
    files = [folder / "old.json", folder / "new.json"]
    ours: Command = [BENCHTEX, "compare", *files]
    peer: Command = [sys.executable, "-m", "pyperf", "compare_to", *files]
    # pyperf tests the means of all values, so only those can be set against its own.
    script = "import pyperf, sys\nfor one in pyperf.BenchmarkSuite.load(sys.argv[1]): print(one.mean() * 1e9)"
    means = rows([BENCHTEX, "query", "SELECT mean FROM measurements", files[0]])[1:]
    check_same("pyperf", means, rows([sys.executable, "-c", script, files[0]]))
    return Case("`compare`, two pyperf files of 100 benchmarks", ours, [("`pyperf compare_to`", peer, 1 / 10)])


def queue() -> Case:
    folder = made("queue", inputs.queue_files)
    ours: Command = [BENCHTEX, "query", "SELECT * FROM summary", folder]
    peer: Command = [sys.executable, HERE / "peers" / "queue_plain.py", folder]
    mine = sorted((Path(row[-2]).name, int(row[-21]), row[-20:-2]) for row in rows(ours)[1:])
    theirs = sorted((row[0], int(row[-19]), row[-18:]) for row in rows(peer))
    check_same("the queue script", [row[2] for row in mine], [row[2] for row in theirs])
    return Case("3,000 queue files to their summary", ours, [("plain Python", peer, 1 / 10)], 400)


def oneprof() -> Case:
    file = made("oneprof", inputs.oneprof_file) / "result.1.bin"
    sql = "SELECT kernel, calls, total_ns, mean_ns, min_ns, max_ns, share_pct FROM kernels"
    ours: Command = [BENCHTEX, "query", sql, file]
    peer: Command = [sys.executable, HERE / "peers" / "oneprof_plain.py", file]
    check_same("the oneprof script", rows(ours)[1:], rows(peer))
    return Case("a million oneprof intervals by kernel", ours, [("plain Python", peer, 1 / 10)], 400)


def built_in_report(work: str, preset: str, data: Path, draw: str) -> Case:
    text = f'preset = "{preset}"\ndraw = "{draw}"\n'
    recipe = made(f"{preset}-report-{draw}", lambda folder: (folder / "report.toml").write_text(text))
    return Case(work, [BENCHTEX, "build", recipe, "--data", data, "--output", WORK / "out"], [], 300)


def queue_report() -> Case:
    work = "the built-in report on those queue files, for pgfplots"
    return built_in_report(work, "queue", made("queue", inputs.queue_files), "pgfplots")


def queue_pictures() -> Case:
    work = "the same, with its figures drawn as PDF, SVG and PNG"
    case = built_in_report(work, "queue", made("queue", inputs.queue_files), "native")
    return replace(case, most_megabytes=400)


def oneprof_report() -> Case:
    work = "the built-in report on those intervals"
    return built_in_report(work, "oneprof", made("oneprof", inputs.oneprof_file), "native")


def records(work: str, logs: Path, most: float, most_megabytes: float) -> Case:
    sql = "SELECT count(*), mean(time) FROM runs"
    ours: Command = [BENCHTEX, "query", sql, logs, "--lines", "solve took {time} seconds"]
    peer: Command = ["rg", "-uuu", "-c", "--no-filename", r"^solve took \S+ seconds$", logs]
    check_same("ripgrep", [rows(ours)[1][:1]], [[str(sum(int(row[0]) for row in rows(peer)))]])
    return Case(work, ours, [("`rg -uuu -c PATTERN`", peer, most)], most_megabytes)


def many_logs() -> Case:
    return records("records from 100,000 logs", made("logs", inputs.many_logs) / "logs", 2, 400)


def large_log() -> Case:
    return records("records from a log of 400 MB", made("log", inputs.large_log) / "run.log", 3, 200)


def init() -> Case:
    logs = made("logs", inputs.many_logs) / "logs"
    project = WORK / "init"
    script = 'rm -rf "$0" && mkdir "$0" && cd "$0" && exec "$1" init "$2"'
    subprocess.run(["sh", "-c", script, project, BENCHTEX, logs], check=True)
    build: Command = [BENCHTEX, "build", project, "--output", WORK / "out"]
    return Case("`init` on 100,000 logs", ["sh", "-c", script, WORK / "out", BENCHTEX, logs], [("`build`", build, 2)])


def gallery_project(first_lines: str) -> Path:
    samples = HERE.parent / "tests" / "samples"
    project = WORK / "gallery"
    project.mkdir(parents=True, exist_ok=True)
    shutil.copy(samples / "gallery.toml", project)
    (project / "report.toml").write_text(first_lines + (samples / "figures.toml").read_text())
    return project


def gallery(folder: Path) -> Case:
    project = gallery_project('figure_images = ["pdf"]\n')
    ours: Command = [BENCHTEX, "build", project, "--data", folder, "--output", WORK / "out"]
    peer: Command = [sys.executable, folder / "draw.py", WORK / "out", "pdf"]
    return Case("twelve published figures, from raw data to PDF", ours, [("matplotlib", peer, 1 / 20)])


def watch_delays(folder: Path, runs: int) -> list[float]:
    """From saving the recipe to the new SVG, for each figure in turn, `runs` times."""
    project, out = gallery_project(""), WORK / "out"
    recipe = (project / "report.toml").read_text()
    names = re.findall(r"^\[figure\.([\w-]+)\]$", recipe, re.MULTILINE)
    command: Command = [BENCHTEX, "build", project, "--data", folder, "--output", out, "--watch"]
    delays = []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watcher:

        def save(text: str, picture: Path) -> float:
            before, start = picture.stat().st_ino, time.perf_counter()
            (project / "report.toml").write_text(text)
            while picture.stat().st_ino == before:
                if time.perf_counter() - start > 10:
                    sys.exit(f"--watch did not draw {picture.name} anew")
                time.sleep(0.001)
            delay = time.perf_counter() - start
            wait_until_idle()
            return delay

        def wait_until_idle() -> None:
            assert watcher.stderr is not None
            next(line for line in watcher.stderr if line.startswith("Watching"))

        try:
            wait_until_idle()
            for name in names * math.ceil(runs / len(names)):
                section = re.search(rf"^\[figure\.{name}\]\n(.+\n)*", recipe, re.MULTILINE)
                assert section is not None
                header, *keys = (line for line in section[0].splitlines(True) if not line.startswith("width ="))
                wider = recipe.replace(section[0], "".join([header, 'width = "11cm"\n', *keys]))
                delays += [save(text, out / "figures" / f"{name}.svg") for text in (wider, recipe)]
        finally:
            watcher.terminate()
    return delays


def watch(folder: Path) -> Delay:
    return Delay(
        "`--watch`: from an edit of one of those figures to its SVG", lambda runs: watch_delays(folder, runs), 0.1
    )


def thesis() -> Case:
    folder = made("thesis", inputs.thesis)

    def pdflatex(draw: str) -> Command:
        subprocess.run([BENCHTEX, "build", folder / f"{draw}.toml", "--output", folder / draw], check=True)
        return ["env", "-C", folder, "pdflatex", "-interaction=batchmode", f"-jobname={draw}", f"{draw}/preview.tex"]

    return Case("pdflatex on 40 native figures", pdflatex("native"), [("pgfplots", pdflatex("pgfplots"), 1 / 10)])


def megabytes(command: Command) -> float:
    done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def measure_delay(delay: Delay, runs: int) -> Iterator[tuple[str, bool]]:
    seconds = delay.seconds(runs)
    reached = statistics.median(seconds) <= delay.most_seconds
    figures = f"{statistics.median(seconds):.3f} s, at most {max(seconds):.3f} s"
    yield f"| {delay.work} | {figures} | | | | | {delay.most_seconds} s{'' if reached else ' (missed)'} |", reached


def measure(case: Case | Delay, runs: int) -> Iterator[tuple[str, bool]]:
    shutil.rmtree(WORK / "out", ignore_errors=True)
    if isinstance(case, Delay):
        yield from measure_delay(case, runs)
        return
    commands, results = [case.ours, *(peer[1] for peer in case.peers)], WORK / "hyperfine.json"
    options: Command = ["-N", f"--output={case.output}", "--warmup=2", f"--runs={runs}", "--export-json", results]
    options += ["--prepare", shlex.join(map(str, case.prepare))]
    subprocess.run(
        ["hyperfine", *options, *(shlex.join(map(str, words)) for words in commands)], stdout=sys.stderr, check=True
    )
    ours, *theirs = (result["median"] for result in json.loads(results.read_text())["results"])
    subprocess.run(case.prepare, capture_output=True, check=True)
    memory = megabytes(case.ours)
    fits = memory < case.most_megabytes
    own = f"| {case.work} | {ours:.3f} s | {memory:.0f} MB |"
    if not case.peers:
        yield f"{own} | | | {case.most_megabytes:.0f} MB{'' if fits else ' (missed)'} |", fits
    for (name, _, most), seconds in zip(case.peers, theirs, strict=True):
        reached = ours / seconds <= most and fits
        goal = f"{most:.3g}" + (f", {case.most_megabytes:.0f} MB" if math.isfinite(case.most_megabytes) else "")
        yield (
            f"{own} {name} | {seconds:.3f} s | {ours / seconds:.3f} | {goal}{'' if reached else ' (missed)'} |",
            reached,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="by default all")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--benchexec", type=Path, help="a folder with BenchExec results named integration-*")
    parser.add_argument("--gallery", type=Path, help="the data of tests/samples/figures.toml, with its draw.py")
    arguments = parser.parse_args()
    cases: dict[str, Callable[[], Case | Delay]] = {
        "campaign": campaign,
        "rebuild": rebuild,
        "changed": rebuild_changed,
        "large": large_campaign,
        "folders": run_folders,
        "more-folders": many_run_folders,
        "compare": compare,
        "pyperf": pyperf,
        "queue": queue,
        "queue-report": queue_report,
        "queue-pictures": queue_pictures,
        "oneprof": oneprof,
        "oneprof-report": oneprof_report,
        "logs": many_logs,
        "log": large_log,
        "init": init,
        "thesis": thesis,
    }
    if arguments.benchexec and arguments.benchexec.is_dir():
        cases["benchexec"] = lambda: benchexec(arguments.benchexec.resolve())
    else:
        print("without --benchexec FOLDER, that case is left out", file=sys.stderr)
    if arguments.gallery and arguments.gallery.is_dir():
        cases["gallery"] = lambda: gallery(arguments.gallery.resolve())
        cases["watch"] = lambda: watch(arguments.gallery.resolve())
    else:
        print("without --gallery FOLDER, its two cases are left out", file=sys.stderr)
    if unknown := set(arguments.cases) - set(cases):
        parser.error(f"no case is named {', '.join(sorted(unknown))}; there are {', '.join(cases)}")
    lines = [line for name in arguments.cases or cases for line in measure(cases[name](), arguments.runs)]
    print("| Work | Time | Peak memory | Beside | Its time | Ratio | Goal: at most |\n|---|--:|--:|---|--:|--:|---|")
    print("\n".join(line for line, _ in lines))
    sys.exit(not all(reached for _, reached in lines))


if __name__ == "__main__":
    main()
