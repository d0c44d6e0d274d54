"""The oneprof format's `kernels` for a file in the current layout, in plain Python."""

import csv
import struct
import sys
from collections import defaultdict
from pathlib import Path


def main() -> None:
    data = Path(sys.argv[1]).read_bytes()
    count, launch, interval = struct.Struct("<Q"), struct.Struct("<IQ"), struct.Struct("<QQI")
    offset = 24 + count.unpack_from(data, 16)[0]
    offset += 8 + 16 * count.unpack_from(data, offset)[0]
    names, name_count, offset = [], count.unpack_from(data, offset)[0], offset + 8
    for _ in range(name_count):
        length = count.unpack_from(data, offset)[0]
        names.append(data[offset + 8 : offset + 8 + length].decode())
        offset += 8 + length
    times, launch_count, offset = defaultdict(list), count.unpack_from(data, offset)[0], offset + 8
    for _ in range(launch_count):
        kernel, intervals = launch.unpack_from(data, offset)
        spans = [interval.unpack_from(data, offset + 12 + 20 * at) for at in range(intervals)]
        times[kernel].append(max(span[1] for span in spans) - min(span[0] for span in spans))
        offset += 12 + 20 * intervals
    everything, out = sum(map(sum, times.values())), csv.writer(sys.stdout)
    for kernel, own in sorted(times.items()):
        out.writerow(
            [names[kernel], len(own), sum(own), sum(own) / len(own), min(own), max(own), 100 * sum(own) / everything]
        )


main()
