#!/usr/bin/env python3
"""Run the benchmark scenes beside Jolt, Bullet and MuJoCo, and print a Markdown table and draw a chart.

Exits with 1 if a peer is both cheaper and less deep in a scene where jostle's penetration is over 5 um.
"""

import argparse
import math
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from check_targets import figure, seed_list, table_head, table_row
from make_scenes import SCENES
from peer_chart import Dot, draw_chart
from trial import Outcome, Programs, RunFailed, Trial

ROOT = Path(__file__).resolve().parents[1]
NEGLIGIBLE_UM = 5
STANDING = {"column", "heavy_100", "heavy_on_light", "card_house", "pyramid_210", "pyramid_5050"}
FALLEN = 0.1  # A stack has fallen when a body has moved by this share of its height.
CHARTED = ["pyramid_210", "spheres_1k", "capsules_1k", "boxes_2k", "column", "heavy_100"]


@dataclass(frozen=True)
class Setting:
    engine: str
    variant: str
    flags: str
    quick_up_to: float  # In moving bodies. A whole run with more takes minutes.
    possible_up_to: float = math.inf

    @property
    def label(self) -> str:
        return f"{self.engine} {self.variant}".strip()


SETTINGS = [
    Setting("Jolt", "", "", 2000),
    Setting("Jolt", "tight", "--tight", 2000),
    Setting("Jolt", "tight x8", "--tight --substeps 8", 1000),
    Setting("Bullet", "", "", 2000),
    Setting("Bullet", "tight x8", "--tight --substeps 8", 1000),
    # In a pile, one step of its Newton solver can take minutes, and no limit stops a step.
    Setting("MuJoCo", "", "", 210, 250),
    Setting("MuJoCo", "tight", "--tight", 100, 250),
]


@dataclass(frozen=True)
class Score:
    """How one engine did in one scene. With a `fault`, its penetration does not count."""

    penetration_um: float = math.nan
    step_ms: float = math.nan
    fault: str = ""

    def beats(self, ours: "Score") -> bool:
        if self.fault or not self.step_ms < ours.step_ms:
            return False
        return bool(ours.fault) or (ours.penetration_um > NEGLIGIBLE_UM and self.penetration_um < ours.penetration_um)

    def cell(self) -> str:
        return (self.fault or figure(self.penetration_um)) + (f" / {figure(self.step_ms)}" if self.step_ms > 0 else "")


class Contest(Trial):
    """One scene with one seed, under jostle and each setting of the peers."""

    def __init__(self, arguments: argparse.Namespace, name: str, seed: int, folder: Path) -> None:
        programs = Programs(arguments.jostle, arguments.judge, jolt=None, sweep_speed=None, flags=arguments.flags)
        super().__init__(programs, name, seed, folder)
        self.name = name
        self.runners: Path = arguments.runners
        self.effort: str = arguments.effort
        self.moving = [body for body in self.scene["bodies"] if not body.get("static")]

    def score(self, outcome: Outcome) -> Score:
        judged, step_ms = outcome.judged, outcome.printed["cpu_ms_per_step"]
        if not judged["complete"]:
            return Score(fault="dearer")
        if judged["escaped"] or judged["non_finite"]:
            return Score(step_ms=step_ms, fault="loses bodies")
        if self.name in STANDING and judged["drift_max"] > FALLEN * max(body["position"][2] for body in self.moving):
            return Score(step_ms=step_ms, fault="falls")
        return Score(1e6 * judged["pen_mean"], step_ms)

    def peer(self, setting: Setting, ours: Score) -> Score:
        """A slow setting runs only if it could beat jostle, and only until it has cost more than jostle's whole run."""
        flags = setting.flags.split()
        if len(self.moving) > setting.possible_up_to:
            return Score(fault="-")
        if len(self.moving) > {"check": 0, "usual": setting.quick_up_to, "all": math.inf}[self.effort]:
            if not ours.fault and ours.penetration_um <= NEGLIGIBLE_UM:
                return Score(fault="-")
            flags += ["--cpu-limit", str(1e-3 * ours.step_ms * self.optimizer.printed["steps"])]
        return self.score(self._run("peer", self.runners / f"{setting.engine.lower()}_run", *flags))


def compare(arguments: argparse.Namespace, name: str, seed: int, missed: list[str]) -> list[Dot]:
    """Print the scene's row, and note in `missed` what fails or beats jostle."""
    with tempfile.TemporaryDirectory() as folder:
        contest = Contest(arguments, name, seed, Path(folder))
        try:
            ours = contest.score(contest.optimizer)
        except RunFailed as error:
            missed.append(f"{name}, seed {seed}: {error}")
            return []
        if ours.fault:
            missed.append(f"{name}, seed {seed}: jostle {ours.fault}")
        cells, dots = [ours.cell()], [Dot("jostle", "", ours.step_ms, ours.penetration_um)]
        for setting in SETTINGS:
            try:
                score = contest.peer(setting, ours)
            except RunFailed as error:
                missed.append(f"{name}, seed {seed}: {setting.label}: {error}")
                score = Score(fault="**failed**")
            if score.beats(ours):
                missed.append(f"{name}, seed {seed}: {setting.label} has {score.cell()}, and jostle {ours.cell()}")
            cells.append(f"**{score.cell()}**" if score.beats(ours) else score.cell())
            dots.append(Dot(setting.engine, setting.variant, score.step_ms, score.penetration_um))
    print(table_row([f"`{name}`", str(seed), *cells]), flush=True)
    return [dot for dot in dots if dot.step_ms > 0]


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of {', '.join(SCENES)} (default: all)")
    parser.add_argument("--seeds", default=[0], type=seed_list, help="as in 0,1,2 (default: 0); the first is charted")
    parser.add_argument("--flags", default=[], type=shlex.split, help="for jostle, as in '--set sweeps=40'")
    parser.add_argument(
        "--effort",
        choices=["check", "usual", "all"],
        default="usual",
        help="which peers run to the end even when they cannot win: none, the quick ones (the default), or all",
    )
    parser.add_argument(
        "--chart", type=Path, help="default: docs/images/peers.svg after a whole run, or build/peers.svg"
    )
    parser.add_argument("--jostle", type=Path, required=True, help="the program")
    parser.add_argument("--judge", type=Path, required=True, help="the judge")
    parser.add_argument("--runners", type=Path, required=True, help="the folder with the peers' runners")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.scenes) - set(SCENES):
        parser.error("unknown scene: " + ", ".join(sorted(unknown)))
    whole = not arguments.scenes and not arguments.flags and arguments.effort != "check" and arguments.seeds[0] == 0
    arguments.chart = arguments.chart or ROOT / ("docs/images" if whole else "build") / "peers.svg"
    if not arguments.chart.parent.is_dir():
        parser.error(f"--chart: there is no folder {arguments.chart.parent}")
    return arguments


def main() -> int:
    arguments = read_arguments()
    print("\nMean penetration in µm / processor ms a step, on one thread:\n")
    print(table_head(["scene", "seed", "jostle", *(setting.label for setting in SETTINGS)]), flush=True)
    missed: list[str] = []
    panels: dict[str, list[Dot]] = {}
    for name in arguments.scenes or SCENES:
        for seed in arguments.seeds:
            panels.setdefault(name, compare(arguments, name, seed, missed))
    if charted := list(dict.fromkeys(name for name in [*CHARTED, *panels] if panels.get(name)))[: len(CHARTED)]:
        arguments.chart.write_text(draw_chart({name: panels[name] for name in charted}), encoding="utf-8")
        print(f"\nThe chart is {arguments.chart}.")
    for line in missed:
        print(f"missed: {line}", file=sys.stderr)
    if not missed:
        print(f"No peer is both cheaper and less deep where jostle's penetration is over {NEGLIGIBLE_UM} µm.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
