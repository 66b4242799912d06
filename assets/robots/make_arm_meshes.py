#!/usr/bin/env python3
"""Writes the visual meshes of arm/arm.urdf. Lengths are in metres, and each mesh is in its link's frame."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

Point = tuple[float, float, float]
Ring = list[Point]  # Anticlockwise as seen from +z.
Face = list[Point]  # Anticlockwise as seen from outside.

CREASE = math.cos(math.radians(38))
SEAM = 0.004  # Half the gap between two shells.


class Section(NamedTuple):
    """A rectangle with round corners, across z."""

    z: float
    half_x: float
    low_y: float
    high_y: float
    low_radius: float  # Of the two corners at low_y.
    high_radius: float

    def ring(self, corner_steps: int = 8) -> Ring:
        points: Ring = []
        for i in range(4 * corner_steps):
            angle = (i + 0.5) * math.tau / (4 * corner_steps)
            cos, sin = math.cos(angle), math.sin(angle)
            radius = self.high_radius if sin > 0 else self.low_radius
            centre_y = self.high_y - radius if sin > 0 else self.low_y + radius
            points.append((math.copysign(self.half_x - radius, cos) + radius * cos, centre_y + radius * sin, self.z))
        return points

    def towards(self, other: "Section", share: float) -> "Section":
        """Part of the way along z, and of an S-curve in shape."""
        eased = share * share * (3 - 2 * share)
        blend = Section(*(a + eased * (b - a) for a, b in zip(self, other, strict=True)))
        return blend._replace(z=self.z + share * (other.z - self.z))


def slab(z: float, half_x: float, half_y: float, radius: float, y: float = 0) -> Section:
    return Section(z, half_x, y - half_y, y + half_y, radius, radius)


def circle(z: float, radius: float) -> Section:
    return slab(z, radius, radius, radius)


def blended(start: Section, end: Section, steps: int) -> list[Section]:
    return [start.towards(end, i / steps) for i in range(steps + 1)]


def skin(rings: Sequence[Ring]) -> list[Face]:
    """Joins rings from the bottom up, and closes both ends."""
    sides = [[low[i - 1], low[i], high[i], high[i - 1]] for low, high in pairwise(rings) for i in range(len(low))]
    return [rings[0][::-1], *sides, rings[-1]]


def loft(sections: Iterable[Section], corner_steps: int = 8) -> list[Face]:
    return skin([section.ring(corner_steps) for section in sections])


def lathe(profile: Iterable[tuple[float, float]], corner_steps: int = 8) -> list[Face]:
    """From pairs of z and radius."""
    return loft((circle(z, radius) for z, radius in profile), corner_steps)


def moved(faces: Iterable[Face], offset: Point, scale: Point = (1, 1, 1)) -> list[Face]:
    """A negative scale mirrors."""
    order = 1 if math.prod(scale) > 0 else -1
    (dx, dy, dz), (sx, sy, sz) = offset, scale
    return [[(sx * x + dx, sy * y + dy, sz * z + dz) for x, y, z in face[::order]] for face in faces]


def shell(length: float, neck: float, drum: float, width: float, side: int, drum_on_top: bool) -> list[Face]:
    """A link that sweeps from a round neck to a drum about y, which lies on one side of its neighbour's."""
    lobe = Section(-1.03 * drum, 0.97 * drum, SEAM, width, 0.07 * drum, 0.36 * drum)
    middle = lobe._replace(z=0, half_x=drum)
    sections = [circle(SEAM - length, neck - 0.002), *blended(circle(0.006 - length, neck), lobe, 9), middle]
    rings = [section.ring() for section in sections]
    for step in range(1, 9):
        angle = step * math.pi / 16
        rings.append([(x * math.cos(angle), y, abs(x) * math.sin(angle)) for x, y, _ in middle.ring()])
    faces = skin(rings)[:-1]
    return moved(faces, (0, 0, length), (1, side, 1)) if drum_on_top else moved(faces, (0, 0, 0), (1, side, -1))


def bolts() -> list[Face]:
    bolt = lathe([(0.011, 0.0052), (0.0165, 0.0052), (0.0175, 0.0042)], corner_steps=2)
    angles = [(i + 0.5) * math.tau / 8 for i in range(8)]
    return [face for a in angles for face in moved(bolt, (0.0905 * math.cos(a), 0.0905 * math.sin(a), 0))]


def hand() -> list[Face]:
    body = slab(0.024, 0.030, 0.070, 0.019)
    return loft([*blended(circle(0, 0.036), body, 5), body._replace(z=0.042), slab(0.044, 0.0285, 0.0685, 0.018)], 6)


def finger() -> list[Face]:
    # z, half the width, and the inner and outer face.
    outline = [
        (-0.002, 0.013, 0.003, 0.020),
        (0.008, 0.013, 0.003, 0.020),
        (0.016, 0.011, 0.004, 0.016),
        (0.044, 0.011, 0.004, 0.014),
        (0.050, 0.012, 0.003, 0.0115),
        (0.078, 0.012, 0.003, 0.009),
        (0.082, 0.011, 0.003, 0.0075),
    ]
    return loft((Section(z, half, inner, outer, 0.0006, 0.003) for z, half, inner, outer in outline), 3)


def pad() -> Iterator[Section]:
    """Six ribs, whose crests lie at y = 0."""
    for rib in range(6):
        for z, face in [(0, 0.0008), (0.0008, 0), (0.0048, 0)] + [(0.0056, 0.0008)] * (rib == 5):
            yield Section(0.0482 + 0.0056 * rib + z, 0.0118, face, 0.0034, 0.0003, 0.0003)


MESHES = {
    "foot": lathe([(0, 0.1), (0.010, 0.1), (0.013, 0.097), (0.013, 0.083), (0.022, 0.081)], corner_steps=10),
    "bolts": bolts(),
    "base": loft([*blended(circle(0.022, 0.079), circle(0.154, 0.066), 5), circle(0.156, 0.064)]),
    "shoulder": shell(0.18, 0.066, 0.070, 0.068, side=1, drum_on_top=True),
    "upper_arm": shell(0.20, 0.056, 0.070, 0.068, side=-1, drum_on_top=False),
    "elbow": shell(0.20, 0.056, 0.058, 0.057, side=-1, drum_on_top=True),
    "forearm": shell(0.19, 0.046, 0.058, 0.057, side=1, drum_on_top=False),
    "wrist": shell(0.19, 0.046, 0.044, 0.046, side=1, drum_on_top=True),
    "palm": shell(0.08, 0.040, 0.044, 0.046, side=-1, drum_on_top=False),
    "flange": lathe([(0.004, 0.039), (0.017, 0.039), (0.019, 0.037), (0.019, 0.032), (0.031, 0.032)]),
    "hand": hand(),
    "hand_light": loft([slab(z, 0.0288, 0.0688, 0.018) for z in (0.0435, 0.0465)], 6),
    "hand_rail": loft(
        [slab(z, 0.0295 - cut, 0.0695 - cut, 0.0185 - cut) for z, cut in [(0.0465, 0), (0.055, 0), (0.059, 0.004)]], 6
    ),
    "finger": finger(),
    "pad": loft(pad(), 1),
    # The URDF scales these three: a band to its radius and height, and the others to their drum's radius.
    "band": lathe([(-0.5, 1), (0.5, 1)]),
    "cap": lathe([(-0.02, 0.58), (0.035, 0.58), (0.06, 0.55), (0.078, 0.42), (0.088, 0.2)]),
    "cap_ring": lathe([(-0.02, 0.66), (0.012, 0.655), (0.022, 0.63)]),
}


def area_of(face: Face) -> Point:
    """Twice the area, along the normal."""
    x, y, z = (
        sum(p[j] * q[k] - p[k] * q[j] for p, q in pairwise([*face, face[0]])) for j, k in [(1, 2), (2, 0), (0, 1)]
    )
    return x, y, z


def unit(vector: Iterable[float]) -> Point:
    x, y, z = vector
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length


def rounded(point: Point, digits: int) -> Point:
    x, y, z = (round(value, digits) + 0.0 for value in point)
    return x, y, z


def as_obj(faces: Iterable[Face]) -> str:
    """Welds the corners, and gives each the mean normal of the faces that meet there without a crease."""
    welded = [list(dict.fromkeys(rounded(point, 5) for point in face)) for face in faces]
    welded = [face for face in welded if len(face) > 2]
    normals_at: dict[Point, list[Point]] = defaultdict(list)
    for face in welded:
        for point in face:
            normals_at[point].append(area_of(face))
    vertices = {point: i + 1 for i, point in enumerate(normals_at)}
    normals: dict[Point, int] = {}
    face_lines = []
    for face in welded:
        own = unit(area_of(face))
        corners = []
        for point in face:
            smooth = [n for n in normals_at[point] if sum(a * b for a, b in zip(unit(n), own, strict=True)) > CREASE]
            normal = rounded(unit(sum(axis) for axis in zip(*smooth, strict=True)), 2)
            corners.append(f"{vertices[point]}//{normals.setdefault(normal, len(normals) + 1)}")
        face_lines.append(" ".join(["f", *corners]))
    lines = [f"{tag} {x:g} {y:g} {z:g}" for tag, rows in [("v", vertices), ("vn", normals)] for x, y, z in rows]
    return "\n".join([*lines, *face_lines, ""])


def main() -> None:
    folder = Path(__file__).parent / "arm" / "meshes"
    folder.mkdir(exist_ok=True)
    for name, faces in MESHES.items():
        (folder / f"{name}.obj").write_text(as_obj(faces))


if __name__ == "__main__":
    main()
