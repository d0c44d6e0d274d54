#!/usr/bin/env python3
"""Audit the built-in GPURepair report, whose prose was not written with audit in mind, with its values filled in.

A second rendering, with a mark before each placeholder, says which numbers are results.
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
PLACEHOLDER = re.compile(r"@@[^@]+@@")
MARKED = re.compile(r"«([\d.]*\d)")
# Many of its results are small counts under keys such as `gr` and `vercalls`, which its prose never says.
LEAST_SHARE_FOUND = 0.6
MOST_FALSE = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchtex", type=Path)
    parser.add_argument("campaign", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        shutil.copytree(TEMPLATES, scratch / "templates")
        for template in scratch.glob("templates/experiments/*.tex"):
            template.write_text(PLACEHOLDER.sub(r"«\g<0>", template.read_text()))
        for output, templates in [("plain", TEMPLATES), ("marked", scratch / "templates")]:
            build = [given.benchtex, "summary", given.campaign, "--output", scratch / output, "--templates", templates]
            subprocess.run(build, check=True, capture_output=True)
        results = []
        for file in scratch.glob("marked/report/experiments/*.tex"):
            for number, line in enumerate(file.read_text().splitlines(), 1):
                results += [(file.name, number, digits) for digits in MARKED.findall(line)]

        audit = [given.benchtex, "audit", scratch / "plain/report", "--json", "-r", given.campaign]
        findings = json.loads(subprocess.run(audit, check=True, capture_output=True).stdout)
    found = [(Path(item["file"]).name, item["line"], item["typed"].rstrip("% s")) for item in findings]
    false = [typed for typed in found if typed not in results]
    right = len(found) - len(false)
    print(f"{right} of {len(results)} results found; false: {false}")
    sys.exit(not results or right < LEAST_SHARE_FOUND * len(results) or len(false) > MOST_FALSE)


if __name__ == "__main__":
    main()
