"""Flush colliders and the inner edges of meshes are not felt."""

from itertools import product
from math import cos, sin, sqrt

from parts import (
    DT,
    FLAT_SOLIDS,
    FLOOR,
    GROUNDS,
    ROLLERS,
    G,
    Z,
    above,
    below,
    body,
    box,
    capsule,
    compound,
    cube,
    height_field,
    hull_box,
    mesh,
    near,
    rollers,
    scene,
    side_by_side,
    sphere,
    static,
    turn,
)

TILE_PLACES = [(x - 0.5, y - 1.0, -0.1) for x, y in product(range(6), range(5))]

FLOORS = {
    "boxes": [static(f"tile{i}", box(1, 1, 0.2), place) for i, place in enumerate(TILE_PLACES)],
    "hulls": [static(f"tile{i}", hull_box(1, 1, 0.2), place) for i, place in enumerate(TILE_PLACES)],
    "overlapping_boxes": [static(f"tile{i}", box(1.2, 1.2, 0.2), place) for i, place in enumerate(TILE_PLACES)],
    "compound": [static("tiles", compound(*((box(1, 1, 0.2), place) for place in TILE_PLACES)))],
    "loose_boxes": [
        FLOOR | {"position": (0, 0, -0.2)},
        *(body(f"tile{i}", box(1, 5, 0.2), (i - 0.5, 1, -0.1), mass=20) for i in range(6)),
    ],
    "mesh": [GROUNDS["mesh"]],
    "fine_mesh": [static("floor", mesh(5, 50), (2, 0.8, 0))],
    "height_field": [GROUNDS["height_field"]],
}


def smooth_ride(name, speed):
    return [near(name, "speed", speed), below(name, "max vz", speed / 200), above(name, "min vz", -speed / 200)]


def slide(floor, speed, dt=DT):
    pucks = side_by_side(
        FLAT_SOLIDS, 0.05, material="ice", velocity=(speed * cos(0.2), speed * sin(0.2), 0), orientation=turn(Z, 0.3)
    )
    expect = [[*smooth_ride(name, speed), below(name, "max spin", 0.05)] for name in FLAT_SOLIDS]
    return scene("A smooth body crosses seams without a kick.", min(3.5 / speed, 3), [*floor, *pucks], *expect, dt=dt)


def roll(floor):
    bodies = rollers(velocity=(3, 0, 0), angular_velocity=(0, 30, 0))
    return scene(
        "A round body rolls over seams without a kick.",
        1.2,
        [*floor, *bodies],
        *(smooth_ride(name, 3) for name in ROLLERS),
    )


def slide_with_friction(floor):
    pucks = side_by_side(FLAT_SOLIDS, 0.05, velocity=(4, 0, 0))
    expect = [[near(name, "x", 16 / (0.6 * G), 4 * DT), near(name, "max z", 0.05, 5e-4)] for name in FLAT_SOLIDS]
    return scene("Seams add nothing to friction.", 1.6, [*floor, *pucks], *expect, friction=0.3)


def bounce_on_seam(floor):
    bodies = [body("ball", sphere(0.1), (0.997, 0.502, 1.1)), body("box", cube(0.2), (2.09, 1.45, 1.1))]
    expect = [
        [near(name, "z", 0.1 + 0.49, 0.02), near(name, "vx", 0, 0.01), below(name, "max spin", 0.05)]
        for name in ("ball", "box")
    ]
    return scene(
        "A bounce beside a seam goes straight up.", 1.7 * sqrt(2 / G), [*floor, *bodies], *expect, restitution=0.7
    )


def down_a_wall():
    wall = [static(f"brick{i}", box(0.2, 2, 0.5), (-0.1, 0, -0.5 * i)) for i in range(12)]
    bodies = [body("walker", capsule(0.3, 1), (0.3, -0.5, -0.6)), body("crate", cube(0.3), (0.15, 0.5, 0))]
    expect = [[near(name, "vz", -0.8 * G), below(name, "max spin", 0.05)] for name in ("walker", "crate")]
    return scene(
        "A body pressed against a smooth brick wall falls freely.",
        0.8,
        [*wall, *bodies],
        *expect,
        friction=0,
        gravity=(-20, 0, -G),
    )


def corridor():
    walls = [static(f"wall{i}_{side}", box(1, 0.2, 0.6), (i, side * 0.2, 0.3)) for i in range(5) for side in (-1, 1)]
    crate = body("crate", cube(0.2), (0, 0, 0.1), velocity=(2, 0, 0))
    return scene(
        "A box slides along a tiled corridor exactly as wide as itself.",
        1.8,
        [FLOOR, *walls, crate],
        smooth_ride("crate", 2),
        friction=0,
    )


def real_step():
    kerb = static("kerb", box(1, 2, 0.01), (1.5, 0, 0.005))
    crate = body("crate", box(0.4, 0.4, 0.02), (0, 0, 0.01), velocity=(2, 0, 0))
    return scene(
        "A real step of 1 cm is no seam: it stops a thin slab.",
        1,
        [FLOOR, kerb, crate],
        near("crate", "max x", 0.8, 2e-3),
        friction=0,
    )


def valley(shape):
    ground = static("ground", shape(4, 8, lambda x, y: 0.5 * abs(x)))
    rest = 0.1 * sqrt(1.25)
    ball = body("ball", sphere(0.1), (0, -1.5, rest), velocity=(0, 2, 0))
    expect = [*smooth_ride("ball", 2), near("ball", "min z", rest, 5e-4)]
    return scene("A smooth ball slides along the bottom of a V.", 1.5, [ground, ball], expect, friction=0)


def bowl(shape):
    ground = static("ground", shape(4, 24, lambda x, y: 0.3 * (x * x + y * y) + 0.03 * sin(7 * x) * cos(5 * y)))
    bodies = [
        body("box", box(0.3, 0.2, 0.15), (0.9, 0.3, 0.8), orientation=turn((1, 2, 0), 1)),
        body("ball", sphere(0.1), (-0.4, -0.2, 0.4)),
    ]
    expect = [[below(name, "speed", 1e-3), above(name, "min z", 0.04)] for name in ("box", "ball")]
    why = "A box and a ball come to rest in a bumpy bowl."
    return scene(
        why, 6, [ground, *bodies], *expect, material={"rolling_resistance": 0.005, "spinning_resistance": 0.005}
    )


def cases():
    for name, floor in FLOORS.items():
        yield f"slide_over_{name}", slide(floor, 3)
        yield f"roll_over_{name}", roll(floor)
    for name in ("boxes", "mesh"):
        yield f"race_over_{name}", slide(FLOORS[name], 40)
        yield f"creep_over_{name}", slide(FLOORS[name], 0.2)
        yield f"long_steps_over_{name}", slide(FLOORS[name], 3, 1 / 15)
    for name in ("boxes", "compound", "fine_mesh"):
        yield f"friction_over_{name}", slide_with_friction(FLOORS[name])
        yield f"bounce_on_seam_of_{name}", bounce_on_seam(FLOORS[name])
    yield "down_a_wall", down_a_wall()
    yield "corridor", corridor()
    yield "real_step", real_step()
    for shape in (mesh, height_field):
        yield f"valley_of_{shape.__name__}", valley(shape)
        yield f"bowl_of_{shape.__name__}", bowl(shape)
