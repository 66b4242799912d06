"""Bodies that cover many times their size in a step must hit what is in their way, and nothing else."""

from math import cos, pi, radians, sin, sqrt

from parts import (
    ALONG_X,
    ALONG_Y,
    DT,
    FLOOR,
    NO_GRAVITY,
    G,
    X,
    Y,
    Z,
    above,
    below,
    body,
    box,
    capsule,
    compound,
    cube,
    cylinder,
    height_field,
    hinge,
    hull_box,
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

# Each reaches 0.02 m from its origin along x, y and z.
SHOTS = {
    "sphere": sphere(0.02),
    "box": cube(0.04),
    "capsule": capsule(0.01, 0.02),
    "cylinder": cylinder(0.02, 0.04),
    "hull": prism(8, 0.02, 0.04),
    "compound": compound(*((box(0.04, 0.015, 0.04), (0, y, 0)) for y in (-0.0125, 0.0125))),
}

# Each has its upper face at z = 0.
SHEETS = {
    "box": static("sheet", box(6, 6, 0.002), (0, 0, -0.001)),
    "hull": static("sheet", hull_box(6, 6, 0.002, (0, 0, -0.001))),
    "disc": static("sheet", cylinder(4, 0.002), (0, 0, -0.001)),
    "mesh": static("sheet", mesh(6, 6)),
    "back_of_mesh": static("sheet", mesh(6, 6), orientation=turn(X, pi)),
    "height_field": static("sheet", height_field(6, 6)),
}


def weightless(why, duration, bodies, *expect, **more):
    return scene(why, duration, bodies, *expect, gravity=NO_GRAVITY, **more)


def square_hit(sheet, speed=400, e=0, dt=DT):
    expect = [[above(name, "min z", 0.019), near(name, "vz", e * speed, speed / 1000)] for name in SHOTS]
    if e == 0:
        expect += [near(name, "z", 0.02, 1e-3) for name in SHOTS]
    shots = side_by_side(SHOTS, 9.3, mass=0.05, velocity=(0, 0, -speed))
    return weightless(
        "A shot stops or rebounds at the face of a thin sheet.", 0.3, [sheet, *shots], *expect, restitution=e, dt=dt
    )


def tumbling_hit(sheet):
    shots = side_by_side(
        SHOTS, 3.3, velocity=(0, 0, -120), angular_velocity=(40, -25, 60), orientation=turn((1, 2, 3), 1)
    )
    expect = [[above(name, "min z", 0.009), below(name, "max speed", 120.1)] for name in SHOTS]
    return weightless(
        "A tumbling shot stays on its side of the sheet, and gains no speed.", 3 * DT, [sheet, *shots], *expect
    )


def slanting_hit():
    shots = side_by_side(SHOTS, 1.3, velocity=(60, 0, -80))
    expect = [[near(name, "vx", 60), near(name, "vz", 0, 0.5), near(name, "min z", 0.02, 1e-3)] for name in SHOTS]
    return weightless("A smooth wall takes only the speed towards it.", 0.1, [FLOOR, *shots], *expect, friction=0)


def loose_plate():
    plate = body("plate", box(0.004, 0.5, 0.5), (3, 0, 0), mass=0.15, velocity=(-40, 0, 0))
    shot = body("shot", sphere(0.01), mass=0.05, velocity=(300, 0, 0))
    common = (0.05 * 300 - 0.15 * 40) / 0.2
    why = "A shot and a thin plate that flies at it go on together."
    return weightless(why, 0.1, [plate, shot], near("shot", "vx", common), near("plate", "vx", common))


def driven_into_wall(mass):
    wall = static("wall", box(0.01, 2, 2), (3.005, 0, 0))
    bodies = [wall, body("block", cube(0.1), (2.5, 0, 0)), body("shot", cube(0.1), mass=mass, velocity=(200, 0, 0))]
    expect = [near("block", "max x", 2.95, 2e-3), near("shot", "max x", 2.85, 2e-3), below("shot", "speed", 0.1)]
    return weightless("A block that a shot sets going does not pass the wall behind it.", 0.3, bodies, expect)


def ricochet():
    walls = [static("ahead", box(0.01, 20, 2), (1.005, 0, 0)), static("beside", box(20, 0.01, 2), (0, 1.505, 0))]
    shot = body("shot", sphere(0.02), velocity=(200, 200, 0))
    expect = [near("shot", "vx", -200), near("shot", "vy", -200), below("shot", "max y", 1.481)]
    why = "A corner sends an elastic shot back the way it came, though both bounces fall in one step."
    return weightless(why, 0.05, [*walls, shot], expect, restitution=1, friction=0)


def deflected_into_wall():
    ramp = static("ramp", box(3, 0.02, 1), (1, 0, 0), orientation=turn(Z, pi / 4))
    wall = static("wall", box(8, 0.01, 2), (0, 0.805, 0))
    shot = body("shot", sphere(0.02), velocity=(300, 0, 0))
    why = "A shot that slides off a slanted plate is stopped by a wall that was not in its path."
    return weightless(why, 0.2, [ramp, wall, shot], below("shot", "max y", 0.781), friction=0)


def closed_room():
    sides = [((0.02, 1.04, 1.04), X), ((1.04, 0.02, 1.04), Y), ((1.04, 1.04, 0.02), Z)]
    room = compound(*((box(*size), [s * 0.51 * a for a in axis]) for size, axis in sides for s in (-1, 1)))
    shot = body("shot", sphere(0.02), velocity=(90, 37, -61))
    expect = [[below("shot", f"max {axis}", 0.481), above("shot", f"min {axis}", -0.481)] for axis in "xyz"]
    why = "An elastic shot stays in a closed room, and keeps its speed."
    speed = near("shot", "speed", sqrt(90**2 + 37**2 + 61**2))
    return weightless(why, 1, [static("room", room), shot], *expect, speed, restitution=1, friction=0)


def undisturbed(name, velocity):
    speed = sqrt(sum(v * v for v in velocity))
    expect = [near(name, f"v{axis}", v, max(speed, 1) / 1000) for axis, v in zip("xyz", velocity, strict=True)]
    return [*expect, below(name, "max spin", 0.01)]


def near_miss(obstacle, speed):
    """The obstacle reaches 0.1 m from its origin along z."""
    shots = side_by_side(SHOTS, 0.121, velocity=(speed, 0, 0))
    obstacles = [static(f"by_{s['name']}", obstacle, (1.07, s["position"][1], 0)) for s in shots]
    expect = [undisturbed(name, (speed, 0, 0)) for name in SHOTS]
    return weightless(
        "A path that clears a body by 1 mm is not bent.", 2 / speed + DT, [*obstacles, *shots], *expect, restitution=0.5
    )


def through_a_hole():
    bars = [(box(0.02, 0.5, 1), (0, y, 0)) for y in (-0.271, 0.271)] + [
        (box(0.02, 1, 0.5), (0, 0, z)) for z in (-0.271, 0.271)
    ]
    bodies = [static("wall", compound(*bars), (2.2, 0, 0)), body("shot", sphere(0.02), velocity=(100, 0, 0))]
    return weightless(
        "A shot passes through a hole 2 mm wider than itself.", 0.1, bodies, undisturbed("shot", (100, 0, 0))
    )


def crossing(late):
    a = body("a", sphere(0.05), (-1.2, 0, 0), velocity=(100, 0, 0))
    b = body("b", sphere(0.05), (0, -1.2 - late, 0), velocity=(0, 100, 0))
    hit = [near(name, field, 50, 1) for name in "ab" for field in ("vx", "vy")]
    expect = undisturbed("a", (100, 0, 0)) + undisturbed("b", (0, 100, 0)) if late else hit
    return weightless(
        "Bodies whose paths cross collide only if they are there at the same time.", 0.1, [a, b], expect, friction=0
    )


def passing():
    bodies = [
        body(name, cube(0.2), (-side * 2.1, side * 0.1005, 0), velocity=(side * 70, 0, 0))
        for name, side in (("a", 1), ("b", -1))
    ]
    return weightless(
        "Two boxes pass with 1 mm between them.",
        0.1,
        bodies,
        undisturbed("a", (70, 0, 0)),
        undisturbed("b", (-70, 0, 0)),
    )


def clipped_post():
    """It would overlap the post by a fifth of the two radii."""
    post = static("post", cylinder(0.03, 1), (1.3, -0.04, 0))
    shot = body("shot", sphere(0.02), velocity=(50, 0, 0))
    expect = [near("shot", "vx", 50 * 0.64, 1.5), near("shot", "vy", 50 * 0.48, 1.5)]
    return weightless(
        "A shot that clips a smooth post leaves along the tangent there.", 0.1, [post, shot], expect, friction=0
    )


def spinning_bar(kinematic):
    more = {"kinematic": True} if kinematic else {"mass": 1000}
    bar = body("bar", box(2, 0.02, 0.1), angular_velocity=(0, 0, 60), **more)
    angle = radians(100)
    ball = body("ball", sphere(0.02), (0.8 * cos(angle), 0.8 * sin(angle), 0), mass=0.01)
    why = "A bar that turns by a radian in a step hits a ball, which leaves at twice the bar's speed there."
    return weightless(why, 0.1, [bar, ball], near("ball", "speed", 2 * 60 * 0.8, 5), restitution=1, friction=0)


def slammed_door():
    door = body("door", box(1, 0.02, 2), (0.5, 0, 0), velocity=(0, 20, 0), angular_velocity=(0, 0, 40))
    stop = static("stop", cylinder(0.02, 1), (-0.03, 0.9, 0))
    expect = [near("door", "min x", 0, 0.005), below("door", "spin", 0.1)]
    why = "A door that turns by 38 degrees in a step stops at a thin post."
    return weightless(why, 0.5, [door, stop], expect, joints=[hinge("world", "door", (0, 0, 0), Z)])


def fast_paddle():
    paddle = body("paddle", box(0.01, 1, 1), kinematic=True, velocity=(100, 0, 0))
    ball = body("ball", sphere(0.02), (2.4, 0, 0))
    why = "A kinematic paddle sends a ball off at 1 + e times its own speed."
    return weightless(why, 0.1, [paddle, ball], near("ball", "vx", 150), restitution=0.5)


def crossed_wires(shape):
    a = body("a", shape, (0, 0, 2.3), orientation=ALONG_X, velocity=(0, 0, -100))
    b = body("b", shape, orientation=ALONG_Y, velocity=(0, 0, 60))
    return weightless(
        "Two thin rods that meet crosswise go on together.", 0.1, [a, b], near("a", "vz", -20), near("b", "vz", -20)
    )


def arrow():
    shaft = body("arrow", capsule(0.004, 0.7), (0, 0, 4), mass=0.03, velocity=(0, 0, -90))
    expect = [near("arrow", "min z", 0.354, 1e-3), below("arrow", "speed", 0.05)]
    return weightless("An arrow stops when its point arrives.", 0.2, [SHEETS["box"], shaft], expect)


def standing_target():
    target = body("target", box(0.02, 0.4, 0.4), (4, 0, 0.2), mass=0.95)
    shot = body("shot", sphere(0.01), (0, 0, 0.2), mass=0.05, velocity=(400, 0, 0))
    why = "A shot takes a thin standing target along."
    return scene(why, 2 * DT, [FLOOR, target, shot], near("target", "vx", 20), near("shot", "vx", 20, 1), friction=0)


def skimming():
    tiles = [static(f"tile{i}", box(1, 6, 0.2), (i, 0, -0.1)) for i in range(8)]
    shots = side_by_side(SHOTS, 0.0205, velocity=(50, 0, 0))
    return weightless(
        "A shot half a millimetre over tiles touches none.",
        0.15,
        [*tiles, *shots],
        *(undisturbed(name, (50, 0, 0)) for name in SHOTS),
    )


def falling_past_a_ledge():
    ledge = static("ledge", box(1, 6, 0.1), (-0.521, 0, -10))
    expect = [undisturbed(name, (0, 0, -2 * G)) for name in SHOTS]
    return scene("A body falls past a ledge that it clears by 1 mm.", 2, [ledge, *side_by_side(SHOTS, 0)], *expect)


def spinning_near_miss():
    bar = body("bar", box(2, 0.02, 0.1), angular_velocity=(0, 0, 50))
    post = static("post", cylinder(0.05, 1), (0, 1.053, 0))
    return weightless(
        "A bar whose tips clear a post by 3 mm spins on.", 1, [bar, post], near("bar", "wz", 50, 0.05), stays("bar")
    )


def three_at_once():
    bodies = [body(f"b{x + 1}", sphere(0.05), (2.3 * x, 0, 0), velocity=(-120 * x, 0, 0)) for x in (-1, 0, 1)]
    expect = [[below(f"b{x + 1}", "speed", 0.1), near(f"b{x + 1}", "x", 0.1 * x, 2e-3)] for x in (-1, 0, 1)]
    return weightless("Two shots hit a ball from both sides, and all three stop.", 0.1, bodies, *expect)


def chase():
    bodies = [
        body("ahead", cube(0.1), (0.5, 0, 0), velocity=(200, 0, 0)),
        body("behind", cube(0.1), velocity=(210, 0, 0)),
    ]
    why = "Only the relative velocity matters, however fast both go."
    return weightless(why, 0.1, bodies, near("ahead", "vx", 210, 0.1), near("behind", "vx", 200, 0.1), restitution=1)


def sheltered():
    walls = [static("near", box(0.01, 2, 2), (1, 0, 0))]
    bodies = [body("shot", sphere(0.02), velocity=(200, 0, 0)), body("behind", sphere(0.1), (1.5, 0, 0))]
    why = "A body behind a wall feels nothing of a shot that the wall stops."
    return weightless(why, 0.1, [*walls, *bodies], stays("behind"), near("shot", "max x", 0.975, 1e-3), restitution=0)


def cases():
    for name, sheet in SHEETS.items():
        yield f"square_hit_on_{name}", square_hit(sheet)
    for name in ("box", "mesh"):
        yield f"rebound_from_{name}", square_hit(SHEETS[name], e=0.5)
        yield f"tumbling_hit_on_{name}", tumbling_hit(SHEETS[name])
    yield "rifle_shot_in_long_steps", square_hit(SHEETS["box"], 1500, dt=0.1)
    yield "slanting_hit", slanting_hit()
    yield "loose_plate", loose_plate()
    yield "light_shot_drives_block", driven_into_wall(0.5)
    yield "heavy_shot_drives_block", driven_into_wall(100)
    yield "ricochet", ricochet()
    yield "deflected_into_wall", deflected_into_wall()
    yield "closed_room", closed_room()
    ridge = mesh(0.4, 2, lambda x, y: 0.1 - abs(x))
    for name, obstacle in {
        "box": cube(0.2),
        "sphere": sphere(0.1),
        "cylinder": cylinder(0.1, 0.2),
        "hull": prism(5, 0.1, 0.2),
        "ridge": ridge,
    }.items():
        yield f"slow_near_miss_of_{name}", near_miss(obstacle, 4)
        yield f"fast_near_miss_of_{name}", near_miss(obstacle, 90)
    yield "through_a_hole", through_a_hole()
    yield "paths_cross_and_meet", crossing(0)
    yield "paths_cross_and_miss", crossing(0.15)
    yield "passing", passing()
    yield "clipped_post", clipped_post()
    yield "spinning_bar", spinning_bar(False)
    yield "spinning_kinematic_bar", spinning_bar(True)
    yield "slammed_door", slammed_door()
    yield "fast_paddle", fast_paddle()
    yield "crossed_capsules", crossed_wires(capsule(0.003, 1))
    yield "crossed_cylinders", crossed_wires(cylinder(0.003, 1))
    yield "crossed_laths", crossed_wires(box(0.005, 0.005, 1))
    yield "arrow", arrow()
    yield "standing_target", standing_target()
    yield "skimming", skimming()
    yield "falling_past_a_ledge", falling_past_a_ledge()
    yield "spinning_near_miss", spinning_near_miss()
    yield "three_at_once", three_at_once()
    yield "chase", chase()
    yield "sheltered", sheltered()
