"""The queue format's `summary` for files of 18 columns, in plain Python."""

import csv
import math
import sys
from itertools import groupby
from pathlib import Path

LOST = -(2**31)
# Number, total, shortest and longest; the times are None where they are not known.
Block = tuple[int, int | None, int | None, int | None]


def clean(number: int, total: int, shortest: int, longest: int, tick: int) -> Block:
    if number == 0:
        return 0, 0, None, None
    if total < 0 or (shortest < 0 and (shortest != LOST or longest >= 2**30)):
        return number, None, None, None
    return number, total * tick, None if shortest == LOST else shortest * tick, longest * tick


def merge(a: Block, b: Block) -> Block:
    if a[0] == 0 or b[0] == 0:
        return b if a[0] == 0 else a
    if a[1] is None or b[1] is None or a[3] is None or b[3] is None:
        return a[0] + b[0], None, None, None
    return a[0] + b[0], a[1] + b[1], None if a[2] is None or b[2] is None else min(a[2], b[2]), max(a[3], b[3])


def operation(rows: list[list[int]], start: int, threads: int, tick: int) -> tuple[int, list[float | None]]:
    merged: Block = (0, 0, None, None)
    means, successes = [], 0
    for row in rows:
        n, total, shortest, longest, failed, failed_total, failed_shortest, failed_longest = row[start : start + 8]
        failure = clean(failed, failed_total, failed_shortest, failed_longest, tick)
        run = merge(clean(n, total, shortest, longest, tick), failure)
        merged, successes = merge(merged, run), successes + n
        if run[0] and run[1] is not None:
            means.append(run[1] / run[0])
    mean = sum(means) / len(means) if means and merged[1] is not None else None
    rate = 1e9 / mean / threads if mean else None
    return successes, [
        merged[2],
        merged[3],
        int(merged[1] is None),
        mean,
        rate,
        successes / merged[0] if merged[0] else None,
    ]


def main() -> None:
    out = csv.writer(sys.stdout)
    for path in sorted(Path(sys.argv[1]).glob("*.csv")):
        lines = [line.split(";") for line in path.read_text().splitlines()]
        tick = 10 if lines[4][0] == "amdgpu" else 1
        parsed = [(int(row[0]), float(row[1]), list(map(int, row[2:]))) for row in lines[7:]]
        for threads, group in groupby(parsed, key=lambda row: row[0]):
            kept = list(group)[2:]
            times, rows = [row[1] for row in kept], [row[2] for row in kept]
            mean = sum(times) / len(times)
            deviation = math.sqrt(sum((time - mean) ** 2 for time in times) / (len(times) - 1))
            (_, enqueue), (dequeues, dequeue) = operation(rows, 0, threads, tick), operation(rows, 8, threads, tick)
            figures = [threads, len(kept), mean, min(times), max(times), deviation, *enqueue, *dequeue]
            out.writerow([path.name, *lines[1], *lines[4], *figures, 1000 * dequeues / sum(times)])


main()
