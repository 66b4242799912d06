"""Runs engines on one benchmark scene, and has the judge score them."""

import csv
import json
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from make_scenes import Json, make_scene


class RunFailed(Exception):
    """An engine or the judge gave no result."""


@dataclass(frozen=True)
class Programs:
    jostle: Path
    judge: Path
    jolt: Path | None
    sweep_speed: Path | None
    flags: list[str]  # For the run that is checked.


@dataclass(frozen=True)
class Outcome:
    """What an engine printed, what the judge made of its trajectory, and that trajectory."""

    printed: Json
    judged: Json
    trajectory: Path

    def column(self, body: str, name: str) -> list[float]:
        with self.trajectory.open(newline="") as file:
            return [float(row[name]) for row in csv.DictReader(file) if row["body"] == body]


def run_for_json(*command: str | Path) -> Json:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RunFailed(f"{Path(command[0]).name} ended with status {done.returncode}: {done.stderr.strip()}")
    result: Json = json.loads(done.stdout)
    return result


class Trial:
    """One scene with one seed. Each engine runs when it is first asked for, on one thread."""

    def __init__(self, programs: Programs, name: str, seed: int, folder: Path) -> None:
        self.programs = programs
        self.scene = make_scene(name, seed)
        self.file = folder / f"{name}.json"
        self.file.write_text(json.dumps(self.scene))

    def body(self, name: str) -> Json:
        return next(body for body in self.scene["bodies"] if body["name"] == name)

    @cached_property
    def optimizer(self) -> Outcome:
        return self._run("optimizer", self.programs.jostle, "run", "--device", "cpu", *self.programs.flags)

    @cached_property
    def baseline(self) -> Outcome:
        return self._run("baseline", self.programs.jostle, "run", "--device", "cpu", "--solver", "baseline")

    @cached_property
    def jolt(self) -> Outcome:
        if self.programs.jolt is None:
            raise RunFailed("no Jolt runner was given")
        return self._run("jolt", self.programs.jolt)

    def sweep_ms(self) -> list[float]:
        """For each instruction set, from scalar to widest."""
        if self.programs.sweep_speed is None:
            raise RunFailed("no sweep timer was given")
        return list(run_for_json(self.programs.sweep_speed, self.file).values())

    def _run(self, label: str, *command: str | Path) -> Outcome:
        bodies = len(self.scene["bodies"])
        every = 1 if bodies < 100 else 5 if bodies < 500 else 20
        trajectory = self.file.with_name(f"{label}.csv")
        trajectory.unlink(missing_ok=True)  # A run that blows up would leave an older one in its place.
        printed = run_for_json(*command, self.file, "--trajectory", trajectory, "--every", str(every), "--threads", "1")
        return Outcome(printed, run_for_json(self.programs.judge, self.file, trajectory), trajectory)
