"""Synthetic inputs for the benchmarks. Each is seeded, so it is the same on every machine."""

import itertools
import json
import random
import struct
from pathlib import Path

QUEUE_HEADER = (
    "num_threads;t/ms;num_enqueues;t_enqueues;t_enqueue_min;t_enqueue_max;"
    "num_enqueues_failed;t_enqueues_failed;t_enqueue_failed_min;t_enqueue_failed_max;"
    "num_dequeues;t_dequeues;t_dequeue_min;t_dequeue_max;"
    "num_dequeues_failed;t_dequeues_failed;t_dequeue_failed_min;t_dequeue_failed_max"
)

COMPARE_RECIPE = """\
[source.runs]
path = "runs.csv"

[consolidate.results]
from = "runs"
by = ["tool", "benchmark"]
priority = ["ok", "memout", "timeout"]

[compare.main]
from = "results"
tool = "tool"
benchmark = "benchmark"
measure = "time"
solved = "status = 'ok'"
limit = 300
baseline = "tool00"

[table.overview]
from = "main_tools"

[table.pairs]
from = "main_pairs"
"""


def million_runs(folder: Path) -> None:
    """20 tools on 10,000 benchmarks, 5 runs each."""
    dice = random.Random(1)
    with (folder / "runs.csv").open("w") as out:
        out.write("tool,benchmark,run,status,time\n")
        hardness = [dice.lognormvariate(2, 2) for _ in range(10_000)]
        for tool in range(20):
            for benchmark, typical in enumerate(hardness):
                usual = 0.01 + typical * dice.lognormvariate(tool / 40, 0.5)
                out_of_memory = dice.random() < 0.01
                for run in range(1, 6):
                    time = usual * dice.uniform(0.9, 1.1)
                    status = "memout" if out_of_memory else "timeout" if time > 300 else "ok"
                    name = f"family{benchmark % 40}/case_{benchmark}"
                    out.write(f"tool{tool:02},{name},{run},{status},{min(time, 300):.3f}\n")
    (folder / "report.toml").write_text(COMPARE_RECIPE)


def queue_block(dice: random.Random, number: int) -> str:
    if number == 0:
        return "0;0;2147483647;0"
    shortest = dice.randint(100, 900)
    longest = shortest * dice.randint(2, 400)
    return f"{number};{number * dice.randint(shortest, longest)};{shortest};{longest}"


def queue_files(folder: Path) -> None:
    """3,000 files of 21 thread counts with 10 runs each, like anyq's published results."""
    dice = random.Random(2)
    for file in range(3000):
        queue, size = f"Q{file % 10}", 2 ** (10 + file // 10 % 10)
        lines = [
            "queue_type;queue_size;block_size;attempts_per_thread;p_enq;p_deq;workload_size",
            f"{queue};{size};32;20;0.5;0.25;{file // 100 + 1}",
            "",
            "platform;device_name;fingerprint",
            "cuda;Synthetic GPU;0123456789abcdef",
            "",
            QUEUE_HEADER,
        ]
        for threads in (2**power for power in range(21) for _ in range(10)):
            blocks = [queue_block(dice, dice.randint(0, share * threads)) for share in (10, 1, 5, 2)]
            lines.append(f"{threads};{dice.uniform(0.02, 90):.6g};{';'.join(blocks)}")
        (folder / f"synthetic--{queue}-{size}-{file}.csv").write_text("\n".join(lines) + "\n")


def oneprof_file(folder: Path) -> None:
    """A million intervals: 500,000 launches of 200 kernels over two tiles."""
    dice = random.Random(3)
    names = [f"kernel_{number}[SIMD32 {{2; 512; 1}} {{256; 1; 1}}]".encode() for number in range(200)]
    parts = [
        struct.pack("<IIQQ", 1, 0, 10**10, 12),
        b"ComputeBasic",
        struct.pack("<5Q", 2, *[12_000_000, 2**32 - 1] * 2),
    ]
    parts += [struct.pack("<Q", len(names)), *(struct.pack("<Q", len(name)) + name for name in names)]
    parts.append(struct.pack("<Q", 500_000))
    for launch in range(500_000):
        parts.append(struct.pack("<IQ", dice.randrange(len(names)), 2))
        for tile in range(2):
            start = launch * 20_000 + dice.randrange(500)
            parts.append(struct.pack("<QQI", start, start + dice.randrange(1000, 15_000), tile))
    (folder / "result.1.bin").write_bytes(b"".join(parts))


NOISE = [
    "[info] level {n}: smoothing with {n} sweeps",
    "[info] residual norm 0.{n}",
    "allocated {n} blocks on rank 0",
    "[debug] exchanging ghost zones with the neighbours",
]


def log_lines(dice: random.Random, records: int) -> str:
    """One line in ten is a record."""
    lines = []
    for _ in range(records):
        lines += [dice.choice(NOISE).format(n=dice.randrange(1000)) for _ in range(9)]
        lines.append(f"solve took {dice.uniform(10, 12):.4f} seconds")
    return "\n".join(lines) + "\n"


def many_logs(folder: Path) -> None:
    """100,000 logs: 10 tools on 10,000 benchmarks, with three records each."""
    dice = random.Random(4)
    for tool in range(10):
        (folder / "logs" / f"tool{tool}").mkdir(parents=True, exist_ok=True)
        for benchmark in range(10_000):
            (folder / "logs" / f"tool{tool}" / f"case{benchmark}.log").write_text(log_lines(dice, 3))


def large_log(folder: Path) -> None:
    """One log of 400 MB."""
    dice = random.Random(5)
    with (folder / "run.log").open("w") as out:
        while out.tell() < 400_000_000:
            out.write(log_lines(dice, 1000))


def long_line(folder: Path) -> None:
    """A random walk of a million steps, and a recipe that draws it both ways."""
    dice = random.Random(5)
    heights = itertools.accumulate(dice.gauss(0, 1) for _ in range(1_000_000))
    (folder / "walk.csv").write_text("step,height\n" + "".join(f"{x},{y:.3f}\n" for x, y in enumerate(heights)))
    figures = [
        f'[figure.{draw}]\nkind = "lines"\nfrom = "walk"\nx = "step"\ny = "height"\ndraw = "{draw}"\n'
        for draw in ("native", "pgfplots")
    ]
    (folder / "report.toml").write_text('[source.walk]\npath = "walk.csv"\n' + "".join(figures))


THESIS_FIGURES = [
    'kind = "bars"\nx = "threads"\ny = "time"',
    'kind = "lines"\nx = "threads"\ny = "time"\nx_scale = "log2"',
    'kind = "box"\nx = "threads"\ny = "time"',
    'kind = "cdf"\nx = "time"',
    'kind = "scatter"\nx = "memory"\ny = "time"',
]


def thesis(folder: Path) -> None:
    """40 figures of five kinds, each of 4 systems with 6 thread counts and 10 runs."""
    dice = random.Random(6)
    lines = ["experiment,system,threads,time,memory"]
    for experiment, system, power, _ in itertools.product(range(40), range(1, 5), range(6), range(10)):
        time = system * 100 / (1 + power) * dice.lognormvariate(0, 0.1)
        lines.append(f"{experiment},system {system},{2**power},{time:.2f},{dice.uniform(50, 90) * (1 + power):.0f}")
    (folder / "runs.csv").write_text("\n".join(lines) + "\n")
    for draw in ("native", "pgfplots"):
        recipe = f'draw = "{draw}"\n[source.runs]\npath = "runs.csv"\n'
        for experiment in range(40):
            recipe += f'[figure.f{experiment}]\n{THESIS_FIGURES[experiment % 5]}\nfrom = "runs"\nseries = "system"\n'
            recipe += f'where = "experiment = {experiment}"\ncaption = "Synthetic experiment {experiment}"\n'
        (folder / f"{draw}.toml").write_text(recipe)


def pyperf_files(folder: Path) -> None:
    """As pyperf writes by default: a calibration run, then 20 processes of a warm-up and three values."""
    draws = random.Random(13)
    machine = {"cpu_count": 8, "cpu_model_name": "Synthetic CPU", "perf_version": "2.9.0", "unit": "second"}

    def run(time: float, is_calibration: bool) -> dict[str, object]:
        metadata = {
            "date": "2026-01-01 00:00:00.000000",
            "duration": draws.random(),
            "load_avg_1min": round(draws.random(), 2),
            "mem_max_rss": draws.randrange(10**7, 10**8),
            "runnable_threads": 1,
            "uptime": 1000 * draws.random(),
        }
        mean = time * draws.lognormvariate(0, 0.02)
        values = {} if is_calibration else {"values": [mean * draws.lognormvariate(0, 0.01) for _ in range(3)]}
        return {"metadata": metadata, "warmups": [[1024, mean * 1.1]], **values}

    times = [draws.lognormvariate(-9, 2) for _ in range(100)]
    for name, factor in [("old", 1.0), ("new", 0.99)]:
        benchmarks = [
            {"metadata": {"loops": 1024, "name": f"b{nth}"}, "runs": [run(time * factor, at == 0) for at in range(21)]}
            for nth, time in enumerate(times)
        ]
        suite = {"benchmarks": benchmarks, "metadata": machine, "version": "1.0"}
        (folder / f"{name}.json").write_text(json.dumps(suite, separators=(",", ":")))


RUN_FOLDERS_RECIPE = """\
[source.runs]
folder = "runs/{tool}/run{run}/{kernel:**}"
files.status = "status"
files.metrics = { path = "metrics.log", keys = { time = "Total", calls = { key = "Watch;Verify", take = "count" } } }

[consolidate.results]
from = "runs"
by = ["tool", "kernel"]
priority = ["PATCHED", "ALREADY_SAFE", "NO_PATCH", "TIMEOUT", "CRASH"]

[buckets.outcome]
from = "results"
name = "{tool}_{bucket}"
cases = { patched = "status = 'PATCHED'", safe = "status = 'ALREADY_SAFE'" }
rest = "other"

[table.outcomes]
from = "outcome"
pivot = "tool"
"""


def run_folders(folder: Path, kernels: int) -> None:
    """Five runs of three tools on each kernel. A folder has three files, or one if its run was killed."""
    rng = random.Random(24)
    statuses = ["PATCHED", "ALREADY_SAFE", "NO_PATCH", "TIMEOUT", "CRASH"]
    for tool, run, kernel in itertools.product(["ours", "cached", "rival"], range(1, 6), range(kernels)):
        suite = ["stencils", "graphs/dense", "graphs/sparse"][kernel % 3]
        own = folder / "runs" / tool / f"run{run}" / suite / f"kernel{kernel}"
        own.mkdir(parents=True)
        (own / "stdout.txt").write_text("started\n")
        if rng.random() < 0.002:
            continue
        watches = [f"Watch;{name};{rng.randint(1, 900)}\n" for name in ["Solver", "Verify"] * rng.randint(1, 5)]
        total = f"Total;{rng.lognormvariate(2, 1):.2f}\n"
        (own / "metrics.log").write_text("".join([f"Barriers;{rng.randrange(10)}\n", *watches, total]))
        (own / "status").write_text(rng.choice(statuses) + "\n")
    (folder / "report.toml").write_text(RUN_FOLDERS_RECIPE)
