#!/usr/bin/env python3
"""Plot the rates in crt-bench's JSON files: a panel for each case, and a line for each library."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

OWN_LIBRARY = "crtgemm"
PANELS_PER_ROW = 2

Row = dict[str, Any]
Lines = dict[str, dict[int, float]]
"""For each library, the rate at each size."""


def read_rows(paths: list[Path]) -> list[Row]:
    """The products of square matrices that passed their checks."""
    return [
        row
        for path in paths
        for row in json.loads(path.read_text())["rows"]
        if row["case"] and row["seconds"] and not row["failure"]
        if row["m"] == row["n"] == row["k"]
    ]


def collect_lines(rows: list[Row], case: str) -> Lines:
    lines: Lines = defaultdict(dict)
    for row in rows:
        if row["case"] == case:
            lines[row["library"]][row["n"]] = 2e-12 * row["n"] ** 3 / row["seconds"]
    return lines


def draw_panel(axes: Axes, case: str, lines: Lines, colours: dict[str, str]) -> None:
    for library, rates in lines.items():
        sizes = sorted(rates)
        axes.plot(sizes, [rates[n] for n in sizes], "o-", label=library, color=colours[library])
    sizes = sorted({n for rates in lines.values() for n in rates})
    axes.set_xscale("log", base=2)
    axes.set_xticks(sizes, map(str, sizes))
    axes.set(title=case, xlabel="n", ylabel="2n³ / time, 10¹² per second")
    axes.set_ylim(0, 1.1 * max(max(rates.values()) for rates in lines.values()))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)


def draw(rows: list[Row], cases: list[str]) -> Figure:
    columns = min(len(cases), PANELS_PER_ROW)
    panel_rows = -(-len(cases) // columns)
    figure = Figure(figsize=(5 * columns, 3.4 * panel_rows), layout="constrained")
    libraries = dict.fromkeys([OWN_LIBRARY, *(row["library"] for row in rows)])
    colours = {library: f"C{index}" for index, library in enumerate(libraries)}
    for index, case in enumerate(cases, start=1):
        axes = figure.add_subplot(panel_rows, columns, index)
        draw_panel(axes, case, collect_lines(rows, case), colours)
    devices = {row["device"] for row in rows if row["case"] in cases}
    figure.suptitle(", ".join(sorted(devices)))
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="written by crt-bench --json")
    parser.add_argument("-o", "--output", type=Path, required=True, help="an .svg, .png or .pdf")
    parser.add_argument("--case", action="append", help="a case to plot; the default is all")
    arguments = parser.parse_args()
    try:
        rows = read_rows(arguments.files)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read crt-bench's JSON: {error}")
    known = list(dict.fromkeys(row["case"] for row in rows))
    cases = arguments.case or known
    if not cases or not set(cases) <= set(known):
        parser.error(f"the files hold square products of these cases only: {known}")
    draw(rows, cases).savefig(arguments.output, dpi=150)


if __name__ == "__main__":
    main()
