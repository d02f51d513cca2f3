"""Add up JUnit reports (*.xml) and `cargo test` output (any other file) into one line.

Exits with 1 if a test failed or none ran.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

CARGO_RESULT = re.compile(r"^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored", re.M)


def count_junit(report: Path) -> Counter[str]:
    # pytest wraps its one suite in another element.
    suite = next(ElementTree.parse(report).iter("testsuite")).attrib
    failed = int(suite["failures"]) + int(suite["errors"])
    skipped = int(suite["skipped"])
    return Counter(passed=int(suite["tests"]) - failed - skipped, failed=failed, skipped=skipped)


def count_cargo(report: Path) -> Counter[str]:
    total: Counter[str] = Counter()
    for passed, failed, skipped in CARGO_RESULT.findall(report.read_text(errors="replace")):
        total.update(passed=int(passed), failed=int(failed), skipped=int(skipped))
    return total


def main(reports: list[Path]) -> int:
    total: Counter[str] = Counter()
    for report in reports:
        total += count_junit(report) if report.suffix == ".xml" else count_cargo(report)
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 0 if total["passed"] and not total["failed"] else 1


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
