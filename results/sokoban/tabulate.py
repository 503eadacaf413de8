"""Keeps a run's rows without their answers, and counts the levels solved in each collection.

Usage: tabulate.py RUNS_AT_1_S RUNS_AT_10_S RUNS_AT_60_S FOLDER
"""

import csv
import sys
from collections import Counter
from pathlib import Path

Row = dict[str, str]
COLUMNS = ("file", "index", "status", "verdict", "moves", "pushes", "wall_ms", "found_by")


def read(path: str) -> list[Row]:
    """The rows of a `runs.csv`, by file and index."""
    csv.field_size_limit(2**30)
    with open(path, newline="", encoding="utf-8") as file:
        return sorted(csv.DictReader(file), key=lambda row: (row["file"], int(row["index"])))


def solved(rows: list[Row]) -> Counter[str]:
    """For each file, the levels that have a verified solution."""
    return Counter(
        row["file"] for row in rows if (row["status"], row["verdict"]) == ("solved", "correct")
    )


def main() -> None:
    """Write `runs.csv` and `collections.csv`."""
    runs, folder = [read(path) for path in sys.argv[1:4]], Path(sys.argv[4])
    with open(folder / "runs.csv", "w", newline="", encoding="utf-8") as file:
        rows = csv.DictWriter(file, COLUMNS, extrasaction="ignore", lineterminator="\n")
        rows.writeheader()
        rows.writerows(runs[-1])
    counts = [Counter(row["file"] for row in runs[-1]), *map(solved, runs)]
    with open(folder / "collections.csv", "w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["collection", "levels", *(f"solved_in_{it}_s" for it in (1, 10, 60))])
        table.writerows([Path(name).stem, *(it[name] for it in counts)] for name in counts[0])
        table.writerow(["all", *(it.total() for it in counts)])


if __name__ == "__main__":
    main()
