#!/usr/bin/env python3
"""Audit the built-in GPURepair report, whose prose was not written with audit in mind, with its values filled in.

A second rendering, with a mark before each placeholder, says which numbers are results, and of which keys.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TEMPLATES = Path(__file__).resolve().parents[2] / "templates/gpurepair/template"
PLACEHOLDER = re.compile(r"@@([^@]+)@@")
# A count that the prose spells out when it is zero has the same key.
MARKED = re.compile(r'« ?([^«»]*?)(?: or "none")? ?»([\d.]*\d)')
# Many of its results are small counts under keys such as `gr` and `vercalls`, which its prose never says.
LEAST_SHARE_FOUND = 0.75
MOST_FALSE = 3
# The report has several keys for some counts, such as the kernels and those with a result.
LEAST_SHARE_OF_OWN_KEYS = 0.75


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchtex", type=Path)
    parser.add_argument("campaign", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        shutil.copytree(TEMPLATES, scratch / "templates")
        for template in scratch.glob("templates/experiments/*.tex"):
            template.write_text(PLACEHOLDER.sub(r"«\1»\g<0>", template.read_text()))
        for output, templates in [("plain", TEMPLATES), ("marked", scratch / "templates")]:
            build = [given.benchtex, "summary", given.campaign, "--output", scratch / output, "--templates", templates]
            subprocess.run(build, check=True, capture_output=True)
        results: dict[tuple[str, int, str], str] = {}
        for file in scratch.glob("marked/report/experiments/*.tex"):
            for number, line in enumerate(file.read_text().splitlines(), 1):
                results |= {(file.name, number, digits): name for name, digits in MARKED.findall(line)}

        audit = [given.benchtex, "audit", scratch / "plain/report", "--json", "-r", given.campaign]
        findings = json.loads(subprocess.run(audit, check=True, capture_output=True).stdout)
        values = [given.benchtex, "values", "-r", given.campaign]
        listing = subprocess.run(values, check=True, capture_output=True, text=True).stdout
    # A template may have a name of its own for a key.
    aliases = dict(re.findall(r"(?m)^(\S+) .*\((\S+) in ", listing))

    found = {(Path(item["file"]).name, item["line"], item["typed"].rstrip("% s")): item for item in findings}
    false = [typed for typed in found if typed not in results]
    likely = {typed: item["key"] for typed, item in found.items() if item["certainty"] == "likely"}
    other_keys = [key for typed, key in likely.items() if results.get(typed) not in (key, aliases.get(key))]
    right = len(found) - len(false)
    print(f"{right} of {len(results)} results found; false: {false}; of {len(likely)} likely, other keys: {other_keys}")
    finds_enough = bool(results) and right >= LEAST_SHARE_FOUND * len(results) and len(false) <= MOST_FALSE
    sys.exit(not finds_enough or len(likely) - len(other_keys) < LEAST_SHARE_OF_OWN_KEYS * len(likely))


if __name__ == "__main__":
    main()
