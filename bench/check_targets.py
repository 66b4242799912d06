#!/usr/bin/env python3
"""Check the optimizer against its targets, and print Markdown tables. Exits with 1 if it misses any."""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from targets import NONE_LOST, SIMD_PAYS, TARGETS, Target, time_against_jolt
from trial import Outcome, Programs, RunFailed, Trial


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(cells: list[str]) -> str:
    return table_row(cells) + "\n" + table_row("---" for _ in cells)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else "0" if value == 0 else "<0.001" if value < 1e-3 else f"{value:.3g}"


class Report:
    def __init__(self, programs: Programs, seeds: list[int]) -> None:
        self.programs = programs
        self.seeds = seeds
        self.missed: list[str] = []
        self.engine_rows: list[str] = []

    def check_scene(self, name: str) -> None:
        """Print a row for each of the scene's targets, with a column for each seed."""
        targets = [t for t in [*TARGETS[name], NONE_LOST] if self.programs.jolt or not t.timed]
        if self.programs.sweep_speed is None:
            targets = [t for t in targets if t is not SIMD_PAYS]
        columns = [self._check_seed(name, seed, targets) for seed in self.seeds]
        for target, *cells in zip(targets, *columns, strict=True):
            print(
                table_row([f"`{name}`", target.label, f"{target.limit:.3g} {target.unit}".strip(), *cells]), flush=True
            )

    def _check_seed(self, name: str, seed: int, targets: list[Target]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(self.programs, name, seed, Path(folder))
            try:
                values = [target.measure(trial) for target in targets]
                if any(target.measure is time_against_jolt for target in targets):
                    self._compare_engines(name, seed, [trial.optimizer, trial.baseline, trial.jolt])
            except RunFailed as error:
                self.missed.append(f"{name}, seed {seed}: {error}")
                return ["**failed**"] * len(targets)
        cells = []
        for target, value in zip(targets, values, strict=True):
            met = value <= target.limit
            cells.append(figure(value) if met else f"**{figure(value)} (missed)**")
            if not met:
                self.missed.append(f"{name}, seed {seed}: {target.label} is {value:.4g}, above {target.limit:g}")
        return cells

    def _compare_engines(self, name: str, seed: int, outcomes: list[Outcome]) -> None:
        cells = [f"{figure(1e6 * o.judged['pen_mean'])} / {figure(o.printed['cpu_ms_per_step'])}" for o in outcomes]
        self.engine_rows.append(table_row([f"`{name}`", str(seed), *cells]))


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seeds", default=[0], type=seed_list, help="as in 0,1,2 (default: 0)")
    parser.add_argument("--flags", default=[], type=shlex.split, help="for jostle, as in '--set sweeps=40'")
    parser.add_argument("--jostle", type=Path, required=True, help="the program")
    parser.add_argument("--judge", type=Path, required=True, help="the judge")
    parser.add_argument("--jolt", type=Path, help="the Jolt runner; without it nothing is timed")
    parser.add_argument("--sweep-speed", type=Path, help="the sweep timer; without it that is not timed")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.scenes) - set(TARGETS):
        parser.error("no targets for: " + ", ".join(sorted(unknown)))
    return arguments


def seed_list(text: str) -> list[int]:
    return [int(seed) for seed in text.split(",")]


def main() -> int:
    arguments = read_arguments()
    report = Report(
        Programs(arguments.jostle, arguments.judge, arguments.jolt, arguments.sweep_speed, arguments.flags),
        arguments.seeds,
    )
    print(table_head(["scene", "figure", "at most", *(f"seed {seed}" for seed in arguments.seeds)]), flush=True)
    for name in arguments.scenes or TARGETS:
        report.check_scene(name)
    if report.engine_rows:
        print("\nMean penetration in µm / processor ms a step, on one thread:\n")
        print(table_head(["scene", "seed", "optimizer", "baseline", "Jolt"]), *report.engine_rows, sep="\n")
    for line in report.missed:
        print(f"missed: {line}", file=sys.stderr)
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
