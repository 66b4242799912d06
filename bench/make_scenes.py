#!/usr/bin/env python3
"""Write the benchmark scenes. Seed 0 is the reference set; any other seed is a variant."""

import argparse
import json
import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def rotation(axis: Sequence[float], angle: float) -> list[float]:
    s = math.sin(angle / 2) / math.hypot(*axis)
    return [math.cos(angle / 2)] + [s * a for a in axis]


def box(x: float, y: float, z: float) -> Json:
    return {"type": "box", "size": [x, y, z]}


def sphere(radius: float) -> Json:
    return {"type": "sphere", "radius": radius}


def capsule(radius: float, length: float) -> Json:
    return {"type": "capsule", "radius": radius, "length": length}


class Scene:
    def __init__(self, name: str, seed: int) -> None:
        self.seed = seed
        self.rng = random.Random(f"{name}/{seed}")
        self.data: Json = {
            "version": 1,
            "gravity": [0, 0, -9.81],
            "dt": 1 / 60,
            "duration": 10,
            "materials": {},
            "bodies": [],
            "joints": [],
        }
        self.material(0.5)

    def vary(self, value: float, spread: float = 0.2) -> float:
        """`value` itself in the reference set, within +-spread of it in a variant."""
        return value * (1 + self.jitter(spread)) if self.seed else value

    def jitter(self, size: float) -> float:
        return size * (2 * self.rng.random() - 1)

    def material(self, friction: float, restitution: float = 0.0) -> None:
        self.data["materials"]["stuff"] = {"friction": friction, "restitution": restitution}

    def add(self, name: str, shape: Json, position: Sequence[float], mass: float | None = None, **extra: Any) -> None:
        kind: Json = {"static": True} if mass is None else {"mass": mass}
        self.data["bodies"].append(
            {"name": name, **kind, "material": "stuff", "position": position, **extra, "shape": shape}
        )

    def floor(self, **extra: Any) -> None:
        self.add("floor", {"type": "plane"}, [0, 0, 0], **extra)


def stack(s: Scene, cubes: Sequence[tuple[float, float]]) -> None:
    """(edge, mass) cubes from the floor up, each up to 2.5% off centre and 3 degrees turned."""
    s.floor()
    z = 0.0
    for i, (edge, mass) in enumerate(cubes):
        position = [s.jitter(0.025 * edge), s.jitter(0.025 * edge), z + edge / 2]
        s.add(
            f"box{i}", box(edge, edge, edge), position, mass, orientation=rotation([0, 0, 1], s.jitter(math.radians(3)))
        )
        z += edge


def heavy(s: Scene, light: float, ratio: float) -> None:
    stack(s, [(s.vary(0.2), light)] * 3 + [(s.vary(0.3), light * ratio)])


def pyramid(s: Scene, base: int) -> None:
    """A wall one cube thick."""
    s.floor()
    edge, mass = s.vary(0.5), s.vary(20)
    pitch = edge * (1 + s.vary(0.04, 0.5))
    for row in range(base):
        for i in range(base - row):
            position = [(i - (base - row - 1) / 2) * pitch, 0, (row + 0.5) * edge]
            s.add(f"box{row}_{i}", box(edge, edge, edge), position, mass)


def pyramid_hit(s: Scene) -> None:
    """The small pyramid, struck low by a heavy ball after a second: the worst step comes here."""
    pyramid(s, 20)
    s.data["duration"] = 6
    radius = s.vary(0.6)
    s.add("ball", sphere(radius), [s.jitter(1), -s.vary(10), radius], s.vary(1000), velocity=[0, 12, 0])


def card_house(s: Scene, storeys: int = 4) -> None:
    """Storeys of leaning pairs, with one flat deck between two storeys."""
    s.material(0.7)
    s.floor()
    length, width, thick = s.vary(0.3), s.vary(0.2), s.vary(0.005)
    lean = math.radians(s.vary(20, 0.1))
    sin, cos = math.sin(lean), math.cos(lean)
    reach, height = length * sin + thick * cos, length * cos + thick * sin
    pitch = 2.2 * reach
    for level in range(storeys):
        pairs, z = storeys - level, level * (height + thick)
        for i in range(pairs):
            for side, tag in ((-1, "l"), (1, "r")):
                x = (i - (pairs - 1) / 2) * pitch + side * reach / 2
                s.add(
                    f"card{level}_{i}{tag}",
                    box(thick, width, length),
                    [x, 0, z + height / 2],
                    0.1,
                    orientation=rotation([0, 1, 0], -side * lean),
                )
        if pairs > 1:
            span = (pairs - 0.6) * pitch
            s.add(f"deck{level}", box(span, 1.1 * width, thick), [0, 0, z + height + thick / 2], 0.1 * span / length)


def pile(s: Scene, count: int, across: int, shape: Json, bound: float, mass: float) -> None:
    """A loose lattice of randomly turned bodies, `bound` across each, dropped in a square bin."""
    s.data["duration"] = 8
    s.floor()
    pitch = bound * s.vary(1.15, 0.03)
    slack = (pitch - bound) / 2
    inner, wall = (across + 0.5) * pitch, 0.5
    height = math.ceil(count / across**2) * pitch + 1
    for i, (x, y) in enumerate(((1, 0), (-1, 0), (0, 1), (0, -1))):
        size = [wall if along else inner + 2 * wall for along in (x, y)]
        offset = (inner + wall) / 2
        s.add(f"wall{i}", box(size[0], size[1], height), [x * offset, y * offset, height / 2])
    for i in range(count):
        layer, cell = divmod(i, across**2)
        if cell == 0:
            shift = [s.jitter(pitch / 4), s.jitter(pitch / 4)]
        position = [
            (k - (across - 1) / 2) * pitch + d + s.jitter(slack)
            for k, d in zip(divmod(cell, across), shift, strict=True)
        ] + [(layer + 0.5) * pitch]
        axis = [s.jitter(1) for _ in range(3)]
        s.add(f"{shape['type']}{i}", shape, position, mass, orientation=rotation(axis, s.jitter(math.pi)))


def spheres(s: Scene, count: int, across: int) -> None:
    radius = s.vary(0.05, 0.1)
    pile(s, count, across, sphere(radius), 2 * radius, s.vary(0.5))


def boxes(s: Scene) -> None:
    size = [s.vary(0.25), s.vary(0.2), s.vary(0.15)]
    pile(s, 2000, 12, box(*size), math.hypot(*size), s.vary(4))


def capsules(s: Scene) -> None:
    radius, length = s.vary(0.05), s.vary(0.15)
    pile(s, 1000, 9, capsule(radius, length), length + 2 * radius, s.vary(1.5))


def incline(s: Scene, ratio: float, duration: float) -> None:
    """A flat box on a slope of `ratio` times the friction angle.

    It must stay put for ratio < 1, else slide straight down at g (sin a - mu cos a)."""
    s.data["duration"] = duration
    mu, heading, thick = s.vary(0.5), math.radians(s.vary(30, 0.4)), s.vary(0.1)
    s.material(mu)
    slope = ratio * math.atan(mu)
    tilt = rotation([-math.sin(heading), math.cos(heading), 0], slope)
    normal = [math.sin(slope) * math.cos(heading), math.sin(slope) * math.sin(heading), math.cos(slope)]
    s.floor(orientation=tilt)
    s.add("box", box(s.vary(0.4), s.vary(0.3), thick), [n * thick / 2 for n in normal], s.vary(5), orientation=tilt)


def cradle(s: Scene) -> None:
    """ball5 must leave with ball0's velocity, and all the others end at rest."""
    s.data.update(gravity=[0, 0, 0], duration=1)
    s.material(0.0, 1.0)
    radius, mass = s.vary(0.05), s.vary(1)
    s.add("ball0", sphere(radius), [-s.vary(0.31), 0, 0], mass, velocity=[s.vary(2), 0, 0])
    for i in range(5):
        s.add(f"ball{i + 1}", sphere(radius), [2 * radius * i, 0, 0], mass)


def bounce(s: Scene) -> None:
    s.material(0.0, 1.0)
    s.floor()
    radius = s.vary(0.1)
    s.add("ball", sphere(radius), [0, 0, radius + s.vary(1)], s.vary(0.5))


def chain(s: Scene, links: int = 20) -> None:
    """Hung at the height that makes its energy zero when it hangs at rest."""
    pitch, radius, mass, ball = s.vary(0.15), s.vary(0.015), s.vary(0.2), s.vary(0.085)
    z = (links * links * pitch / 2 + 100 * (links * pitch + ball)) / (links + 100)
    names = ["world"] + [f"link{i}" for i in range(links)] + ["weight"]
    for i in range(links):
        s.add(
            names[i + 1],
            capsule(radius, pitch - 2 * radius),
            [(i + 0.5) * pitch, 0, z],
            mass,
            orientation=rotation([0, 1, 0], math.pi / 2),
        )
    s.add("weight", sphere(ball), [links * pitch + ball, 0, z], 100 * mass)
    s.data["joints"] = [
        {"type": "ball", "bodies": names[i : i + 2], "anchor": [i * pitch, 0, z]} for i in range(links + 1)
    ]


SCENES: dict[str, Callable[[Scene], None]] = {
    "column": lambda s: stack(s, [(s.vary(0.5), s.vary(20))] * 20),
    "pyramid_210": lambda s: pyramid(s, 20),
    "pyramid_hit": pyramid_hit,
    "pyramid_5050": lambda s: pyramid(s, 100),
    "heavy_on_light": lambda s: heavy(s, 0.1, 2000),
    "heavy_100": lambda s: heavy(s, 1, 100),
    "card_house": card_house,
    "spheres_1k": lambda s: spheres(s, 1000, 8),
    "spheres_10k": lambda s: spheres(s, 10000, 20),
    "boxes_2k": boxes,
    "capsules_1k": capsules,
    "incline_stick": lambda s: incline(s, 0.98, 10),
    "incline_slide": lambda s: incline(s, 1.2, 3),
    "cradle": cradle,
    "bounce": bounce,
    "chain": chain,
}


def make_scene(name: str, seed: int) -> Json:
    scene = Scene(name, seed)
    SCENES[name](scene)
    return scene.data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("names", nargs="*", default=[], metavar="NAME", help=", ".join(SCENES))
    args = parser.parse_intermixed_args()
    if unknown := set(args.names) - set(SCENES):
        parser.error("unknown scene: " + ", ".join(sorted(unknown)))
    args.out_dir.mkdir(parents=True, exist_ok=True)
    for name in args.names or SCENES:
        (args.out_dir / f"{name}.json").write_text(json.dumps(make_scene(name, args.seed)) + "\n")


if __name__ == "__main__":
    main()
