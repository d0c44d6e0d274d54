"""Synthetic inputs for the benchmarks. Each is seeded, so it is the same on every machine."""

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
