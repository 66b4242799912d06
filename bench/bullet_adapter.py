#!/usr/bin/env python3
"""Run scenes in Bullet under its own solver and under jostle's, and print a Markdown table.

Exits with 1 unless, in heavy_100 and column, jostle's holds the stack, with at least 70% less penetration than Bullet's
own at no more than twice its step time.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from check_targets import figure, seed_list, table_head, table_row
from compare_peers import FALLEN, STANDING
from make_scenes import SCENES
from trial import Programs, RunFailed, Trial, run_for_json

TARGETED = ["heavy_100", "column"]
LEAST_GAIN = 0.7
MOST_COST = 2
RUNNERS = ["bullet_run", "bullet_jostle_run"]


@dataclass(frozen=True)
class Result:
    penetration_um: float
    stands: bool
    step_ms: list[float]

    def cell(self) -> str:
        depth = figure(self.penetration_um) + ("" if self.stands else ", falls")
        return f"{depth} / {figure(statistics.median(self.step_ms))}"


class Duel(Trial):
    def results(self, name: str, runners: Path, rounds: int) -> list[Result]:
        """The timed runs take turns, so that a change in the machine's load falls on both alike."""
        timed = [
            [run_for_json(runners / each, self.file)["cpu_ms_per_step"] for each in RUNNERS] for _ in range(rounds)
        ]
        height = max(body["position"][2] for body in self.scene["bodies"] if not body.get("static"))
        results = []
        for runner, step_ms in zip(RUNNERS, zip(*timed, strict=True), strict=True):
            judged = self._run(runner, runners / runner).judged
            fallen = name in STANDING and judged["drift_max"] > FALLEN * height
            results.append(Result(1e6 * judged["pen_mean"], not (fallen or judged["non_finite"]), list(step_ms)))
        return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of {', '.join(SCENES)} (default: those two)")
    parser.add_argument("--seeds", default=[0, 1, 2], type=seed_list, help="as in 0,1,2, the default")
    parser.add_argument("--rounds", default=15, type=int, choices=range(1, 100), metavar="N", help="timed runs of each")
    parser.add_argument("--judge", type=Path, required=True, help="the judge")
    parser.add_argument("--runners", type=Path, required=True, help="the folder with the peers' runners")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.scenes) - set(SCENES):
        parser.error("unknown scene: " + ", ".join(sorted(unknown)))

    print("Mean penetration in µm / processor ms for a whole step of Bullet, on one thread:\n")
    print(table_head(["scene", "seed", "Bullet's solver", "jostle's", "less penetration", "step time"]), flush=True)
    programs = Programs(Path(), arguments.judge, jolt=None, sweep_speed=None, flags=[])
    missed = []
    for name in arguments.scenes or TARGETED:
        for seed in arguments.seeds:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    own, ours = Duel(programs, name, seed, Path(folder)).results(
                        name, arguments.runners, arguments.rounds
                    )
                except RunFailed as error:
                    missed.append(f"{name}, seed {seed}: {error}")
                    continue
            gain = 1 - ours.penetration_um / own.penetration_um if own.penetration_um > 0 else 0
            cost = statistics.median(new / old for old, new in zip(own.step_ms, ours.step_ms, strict=True))
            print(
                table_row([f"`{name}`", str(seed), own.cell(), ours.cell(), f"{gain:.1%}", f"{cost:.2f} x"]), flush=True
            )
            if name in TARGETED and not (ours.stands and gain >= LEAST_GAIN and cost <= MOST_COST):
                missed.append(f"{name}, seed {seed}")
    for line in missed:
        print(f"missed: {line}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
