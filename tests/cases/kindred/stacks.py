"""Things that should stand, things that should just fall, and things that start inside each other."""

from math import cos, pi, sin, sqrt

from parts import (
    ALONG_X,
    ALONG_Y,
    DT,
    FLAT_SOLIDS,
    FLOOR,
    GROUNDS,
    NO_GRAVITY,
    Z,
    below,
    body,
    box,
    capsule,
    cube,
    cylinder,
    hull_box,
    joint,
    mesh,
    near,
    prism,
    scene,
    side_by_side,
    sphere,
    static,
    stays,
    turn,
)


def column(shape, height, masses, ground=FLOOR, dt=DT):
    """Each body is turned, and a little off centre."""
    bodies = [
        body(
            f"b{i}",
            shape,
            (0.03 * height * sin(2 * i), 0.03 * height * cos(3 * i), (i + 0.5) * height),
            mass=mass,
            orientation=turn(Z, 0.4 * i),
        )
        for i, mass in enumerate(masses)
    ]
    return scene(
        "A balanced column stands still.", 2, [ground, *bodies], stays(bodies[-1]["name"], height / 100), dt=dt
    )


def dropped_column(edge):
    bodies = [body(f"b{i}", cube(edge), (0, 0, (1.3 * i + 1) * edge), density=1000) for i in range(6)]
    expect = [near("b5", "z", 5.5 * edge, edge / 100), near("b5", "x", 0, edge / 20), below("b5", "speed", edge / 100)]
    return scene("Cubes dropped squarely on each other make a column.", 1.5, [FLOOR, *bodies], expect)


def heavy_landing(shape, mass):
    bodies = [body("light", shape, (0, 0, 0.1)), body("heavy", box(0.5, 0.5, 0.2), (0, 0, 1.3), mass=mass)]
    expect = [near("heavy", "min z", 0.3, 2e-3), below("heavy", "max vz", 0.02), stays("light", 2e-3)]
    return scene("A heavy slab lands on a light body without sinking in.", 1, [FLOOR, *bodies], *expect)


def slab_on_balls():
    balls = [body(f"ball{i}", sphere(0.05), (0.3 * cos(2.1 * i), 0.3 * sin(2.1 * i), 0.05), mass=0.1) for i in range(3)]
    slab = body("slab", box(1, 1, 0.1), (0, 0, 0.15), mass=500)
    return scene("Three light balls carry a heavy slab.", 2, [FLOOR, *balls, slab], stays("slab"), stays("ball0"))


def overhang(share):
    """Each of four bricks juts out by this share of the most that it can."""
    table = static("table", box(2, 1, 1), (-1, 0, -0.5))
    bricks, edge = [], 0
    for i in range(4):
        edge += share * 0.4 / (2 * (4 - i))
        bricks.append(body(f"brick{i}", box(0.4, 0.2, 0.05), (edge - 0.2, 0, 0.025 + 0.05 * i)))
    expect = stays("brick3") if share < 1 else [below("brick3", "z", -0.5)]
    return scene("The n-th brick from the top can jut out by 1 / 2n of its length.", 3, [table, *bricks], expect)


def logs(share):
    places = [(-0.1001, 0.1), (0.1001, 0.1), (0, 0.1 + sqrt(0.2**2 - 0.1001**2))]
    bodies = [body(f"log{i}", cylinder(0.1, 0.6), (x, 0, z), orientation=ALONG_Y) for i, (x, z) in enumerate(places)]
    expect = stays("log2") if share > 1 else [near("log2", "z", 0.1, 1e-3)]
    return scene(
        "Three logs stay stacked if mu exceeds 2 - sqrt 3.", 3, [FLOOR, *bodies], expect, friction=share * (2 - sqrt(3))
    )


def cannonballs():
    ring = 0.2002 / sqrt(3)
    balls = [
        body(f"ball{i}", sphere(0.1), (ring * cos(2 * pi * i / 3), ring * sin(2 * pi * i / 3), 0.1)) for i in range(3)
    ]
    top = body("top", sphere(0.1), (0, 0, 0.1 + sqrt(0.2**2 - ring**2)))
    return scene(
        "Four balls stay piled if mu exceeds sqrt 3 - sqrt 2 = 0.318.",
        3,
        [FLOOR, *balls, top],
        stays("top"),
        friction=0.34,
    )


def loaded_box(offset):
    table = static("table", box(2, 2, 1), (-1, 0, -0.5))
    crate = body("crate", box(0.6, 0.3, 0.1), (0.1, 0, 0.05), center_of_mass=(offset - 0.1, 0, 0))
    expect = stays("crate") if offset < 0 else [below("crate", "z", -0.5)]
    return scene("A box stays on a table as long as its centre of mass is over it.", 2, [table, crate], expect)


def sunk(ground):
    bodies = side_by_side(FLAT_SOLIDS | {"sphere": sphere(0.05)}, 0.03)
    expect = [
        [near(b["name"], "z", 0.05, 5e-4), below(b["name"], "max z", 0.052), below(b["name"], "max speed", 0.02)]
        for b in bodies
    ]
    return scene(
        "A body that starts sunk in the ground rises to rest on it, and no higher.", 2, [ground, *bodies], *expect
    )


def overlapping_pair(shape, offset):
    bodies = [body("a", shape), body("b", shape, (offset, 0, 0))]
    expect = [
        [near(name, "moved", (0.2 - offset) / 2, 0.01), below(name, "max speed", 0.005), below(name, "max spin", 0.05)]
        for name in "ab"
    ]
    return scene(
        "Equal bodies in overlap part evenly until they touch, and gain no speed.",
        2,
        bodies,
        *expect,
        gravity=NO_GRAVITY,
    )


def buried():
    block = static("block", box(3, 3, 1), (0, 0, -0.5))
    bodies = side_by_side({"sphere": sphere(0.05), "box": cube(0.1), "cylinder": cylinder(0.08, 0.1)}, -0.2)
    expect = [[near(b["name"], "z", 0.05, 5e-4), below(b["name"], "max z", 0.052)] for b in bodies]
    return scene("A body wholly inside another leaves by the nearest face.", 3, [block, *bodies], *expect)


def squashed_column():
    bodies = [body(f"b{i}", box(0.4, 0.4, 0.2), (0, 0, 0.08 + 0.15 * i)) for i in range(5)]
    expect = [near("b4", "z", 0.9, 2e-3), below("b4", "max z", 0.91), below("b4", "max speed", 0.02)]
    return scene("A column that starts squashed grows to its height, and does not jump.", 3, [FLOOR, *bodies], expect)


def too_tight():
    walls = [static(f"wall{x}", box(0.2, 1, 1), (x * 0.19, 0, 0)) for x in (-1, 1)]
    expect = [below("crate", "max speed", 0.005), below("crate", "max moved", 0.011)]
    why = "A box in a gap too narrow for it has nowhere to go, and stays calm."
    return scene(why, 2, [*walls, body("crate", cube(0.2))], expect, gravity=NO_GRAVITY)


def log_cabin(shape):
    bodies = [
        body(
            f"log{level}_{side}",
            shape,
            (0.3 * side * (level % 2), 0.3 * side * (1 - level % 2), 0.05 + 0.1 * level),
            orientation=ALONG_Y if level % 2 else ALONG_X,
        )
        for level in range(5)
        for side in (-1, 1)
    ]
    return scene("Logs laid crosswise stand.", 2, [FLOOR, *bodies], stays("log4_1"))


def arch():
    """A half circle whose thickness is a quarter of its radius. A ninth would do."""
    count = 9
    stones = [
        body(
            f"stone{i}",
            {
                "type": "hull",
                "points": [
                    (r * cos(a * pi / count), y, r * sin(a * pi / count))
                    for r in (0.875, 1.125)
                    for a in (i, i + 1)
                    for y in (-0.2, 0.2)
                ],
            },
            density=2000,
        )
        for i in range(count)
    ]
    return scene("An arch of loose stones stands.", 3, [FLOOR, *stones], stays("stone4"), friction=0.7)


def on_a_giant(giant):
    bodies = side_by_side({"box": cube(0.04), "cylinder": cylinder(0.02, 0.04), "hull": prism(5, 0.03, 0.04)}, 0.12)
    expect = [[near(b["name"], "z", 0.02, 1e-3), below(b["name"], "speed", 1e-3)] for b in bodies]
    return scene("A small body comes to rest on one a hundred thousand times its size.", 1.5, [giant, *bodies], *expect)


def balance():
    plank = body("plank", box(3, 0.4, 0.05), mass=0.5)
    loads = [
        body("heavy", cube(0.2), (-0.125, 0, 0.125), mass=100),
        body("light", cube(0.2), (1.25, 0, 0.125), mass=10),
    ]
    pivot = static("pivot", box(0.02, 0.5, 0.2), (0, 0, -0.125))
    return scene("A plank balances 100 kg against 10 kg on a narrow pivot.", 3, [pivot, plank, *loads], stays("light"))


def dominoes():
    bodies = [body(f"d{i}", box(0.008, 0.024, 0.048), (0.028 * i, 0, 0.024), mass=0.01) for i in range(10)]
    bodies[0] |= {"velocity": (0.24, 0, 0.04), "angular_velocity": (0, 10, 0)}
    return scene(
        "Dominoes of real size all fall, and lie still.",
        2.5,
        [FLOOR, *bodies],
        below("d9", "z", 0.01),
        below("d5", "speed", 1e-3),
        friction=0.3,
    )


def parting_while_moving():
    bodies = [body("a", sphere(0.1), velocity=(-0.3, 1, 0)), body("b", sphere(0.1), (0.05, 0, 0), velocity=(0.3, 1, 0))]
    expect = [near("b", "vx", 0.3), near("b", "vy", 1), near("a", "vx", -0.3)]
    return scene(
        "Bodies that leave an overlap keep their velocities.", 1, bodies, expect, gravity=NO_GRAVITY, restitution=0.8
    )


def heap_in_overlap():
    bodies = [
        body(f"b{i}", cube(0.2), (0.05 * sin(3 * i), 0.05 * cos(2 * i), 0.02 * i), orientation=turn((1, i, 2), i))
        for i in range(6)
    ]
    expect = [[below(b["name"], "max speed", 0.005), below(b["name"], "moved", 0.6)] for b in bodies]
    return scene("Six boxes put in one place part without flying off.", 2, bodies, *expect, gravity=NO_GRAVITY)


def jointed_in_overlap():
    bodies = [body("a", cube(0.2), (0, 0, 0.03)), body("b", cube(0.2), (0.4, 0, 0.03), mass=20)]
    expect = [near("b", "z", 0.1, 1e-3), below("b", "max z", 0.105), below("b", "max speed", 0.05)]
    why = "Welded bodies that start in the floor gain no speed either."
    return scene(why, 2, [FLOOR, *bodies], expect, joints=[joint("fixed", "a", "b")])


def cases():
    yield "centimetre_cubes", column(cube(0.01), 0.01, [0.001] * 10)
    yield "millimetre_cubes", column(cube(0.002), 0.002, [1e-5] * 5)
    yield "centimetre_hulls", column(prism(5, 0.008, 0.01), 0.01, [0.001] * 6)
    yield "coins", column(cylinder(0.012, 0.002), 0.002, [0.007] * 10)
    yield "sheets", column(box(1, 0.7, 0.002), 0.002, [5] * 8)
    yield "barrels", column(cylinder(0.3, 0.9), 0.9, [200] * 5)
    yield "huge_blocks", column(cube(30), 30, [5e7] * 5)
    yield "column_in_long_steps", column(cube(0.3), 0.3, [1] * 8, dt=0.1)
    yield "column_in_short_steps", column(cube(0.3), 0.3, [1] * 4, dt=1 / 500)
    yield "column_on_mesh", column(cube(0.3), 0.3, [1] * 6, GROUNDS["mesh"])
    yield "column_of_compounds", column(FLAT_SOLIDS["compound"], 0.1, [1] * 4, GROUNDS["height_field"])
    yield "each_ten_times_heavier", column(cube(0.3), 0.3, [10**i for i in range(5)])
    yield "hundred_thousand_to_one", column(cube(0.3), 0.3, [0.01, 1000])
    yield "heavy_on_light_cylinders", column(cylinder(0.2, 0.2), 0.2, [1, 1, 1000])
    yield "heavy_on_light_hulls", column(prism(6, 0.2, 0.2), 0.2, [1, 1, 1000])
    yield "dropped_centimetre_cubes", dropped_column(0.01)
    for name, shape in {"box": cube(0.2), "cylinder": cylinder(0.15, 0.2), "hull": prism(6, 0.15, 0.2)}.items():
        yield f"tonne_lands_on_{name}", heavy_landing(shape, 1000)
    yield "slab_on_balls", slab_on_balls()
    yield "overhang_stands", overhang(0.97)
    yield "overhang_falls", overhang(1.03)
    yield "logs_stand", logs(1.05)
    yield "logs_roll_apart", logs(0.9)
    yield "cannonballs", cannonballs()
    yield "loaded_box_stays", loaded_box(-0.005)
    yield "loaded_box_falls", loaded_box(0.005)
    for name, ground in GROUNDS.items():
        yield f"sunk_in_{name}", sunk(ground)
    solids = {
        "spheres": sphere(0.1),
        "boxes": box(0.2, 0.3, 0.4),
        "hulls": hull_box(0.2, 0.3, 0.4),
        "cylinders": cylinder(0.1, 0.4),
        "capsules": capsule(0.1, 0.3),
    }
    for name, shape in solids.items():
        yield f"overlapping_{name}", overlapping_pair(shape, 0.08)
        yield f"coincident_{name}", overlapping_pair(shape, 0)
    yield "buried", buried()
    yield "squashed_column", squashed_column()
    yield "too_tight", too_tight()
    yield "cabin_of_cylinders", log_cabin(cylinder(0.05, 0.8))
    yield "cabin_of_capsules", log_cabin(capsule(0.05, 0.8))
    yield "arch", arch()
    yield "column_of_many_sided_hulls", column(prism(64, 0.2, 0.2), 0.2, [1] * 4)
    yield "on_a_giant_box", on_a_giant(static("giant", cube(4000), (700, -300, -2000)))
    yield "on_a_giant_sphere", on_a_giant(static("giant", sphere(2000), (0, 0, -2000)))
    yield "on_a_giant_cylinder", on_a_giant(static("giant", cylinder(2000, 4000), (0, 0, -2000), orientation=ALONG_Y))
    yield "on_giant_triangles", on_a_giant(static("giant", mesh(4000, 1)))
    yield "balance", balance()
    yield "dominoes", dominoes()
    yield "parting_while_moving", parting_while_moving()
    yield "heap_in_overlap", heap_in_overlap()
    yield "jointed_in_overlap", jointed_in_overlap()
