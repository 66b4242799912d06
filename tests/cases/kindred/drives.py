"""Limits, springs, joint friction, motors and kinematic bodies."""

from math import cos, exp, pi, sin, sqrt

from parts import (
    ALONG_Y,
    DT,
    FLAT_SOLIDS,
    FLOOR,
    NO_GRAVITY,
    ORIGIN,
    G,
    X,
    Z,
    above,
    below,
    body,
    box,
    cube,
    cylinder,
    hinge,
    joint,
    motor,
    near,
    scene,
    side_by_side,
    slider,
    static,
    stays,
)

ARM = body("arm", box(1, 0.1, 0.1), (0.5, 0, 0), mass=2)
ARM_TORQUE = 2 * G * 0.5
ARM_MOMENT = 2 * (1.01 / 12 + 0.25)
WEIGHT = body("weight", cube(0.2), mass=2)


def arm_on_hinge(why, seconds, *expect, arm=ARM, gravity=(0, 0, -G), **drive):
    """A positive angle lowers the arm."""
    return scene(why, seconds, [arm], *expect, joints=[hinge("world", "arm", ORIGIN, **drive)], gravity=gravity)


def weight_on_slider(why, seconds, *expect, weight=WEIGHT, **drive):
    return scene(why, seconds, [weight], *expect, joints=[slider("world", "weight", Z, **drive)])


def limits():
    stop = [
        near("arm", "min z", -0.5 * sin(0.6), 1e-3),
        near("arm", "z", -0.5 * sin(0.6), 1e-3),
        below("arm", "speed", 1e-3),
    ]
    yield "hinge_limit", arm_on_hinge("An arm falls to its stop, and stays.", 2, stop, limits=[-1, 0.6])
    flung = ARM | {"velocity": (0, 0, -50), "angular_velocity": (0, 100, 0)}
    yield (
        "hinge_limit_at_speed",
        arm_on_hinge("A fast arm does not pass its stop.", 1, stop, arm=flung, limits=[-1, 0.6]),
    )
    yield "locked_hinge", arm_on_hinge("Equal limits lock a hinge.", 2, stays("arm"), limits=[0, 0])
    spun = ARM | {"velocity": (0, 0, -5), "angular_velocity": (0, 10, 0)}
    yield (
        "limit_after_two_turns",
        arm_on_hinge(
            "A limit may be whole turns away.",
            2,
            near("arm", "z", -0.5, 1e-3),
            above("arm", "max z", 0.49),
            below("arm", "spin", 1e-3),
            arm=spun,
            gravity=NO_GRAVITY,
            limits=[0, 4.5 * pi],
        ),
    )
    shot = WEIGHT | {"velocity": (0, 0, -80)}
    yield (
        "slider_limit_at_speed",
        weight_on_slider(
            "A fast slider stops at its limit.",
            1,
            near("weight", "min z", -0.5, 1e-3),
            below("weight", "speed", 1e-3),
            weight=shot,
            limits=[-0.5, 0.5],
        ),
    )
    rope = joint("distance", "world", "weight", anchors=[(0, 0, 0.5), ORIGIN], limits=[0, 2])
    yield (
        "rope",
        scene(
            "A slack rope lets a weight fall, then stops it.",
            2,
            [WEIGHT],
            near("weight", "min z", -1.5, 1e-3),
            below("weight", "max vz", 0.01),
            joints=[rope],
        ),
    )
    cone = joint("ball", "world", "arm", anchor=ORIGIN, axis=X, swing_limit=0.5, limits=[-0.2, 0.2])
    yield (
        "swing_limit",
        scene(
            "A ball joint's cone holds an arm up.", 2, [ARM], near("arm", "min z", -0.5 * sin(0.5), 1e-3), joints=[cone]
        ),
    )


def springs():
    for name, rate in (("soft", 2 * pi), ("firm", 6 * pi)):
        sag = G / rate**2
        expect = [near("weight", "min z", -2 * sag, sag / 20), near("weight", "z", 0, sag / 10)]
        yield (
            f"{name}_spring",
            weight_on_slider(
                "A weight on an undamped spring is back after each period.",
                2,
                expect,
                spring={"stiffness": 2 * rate**2},
            ),
        )
    yield (
        "very_stiff_spring",
        weight_on_slider(
            "A spring far too stiff for the step sags by m g / k.",
            2,
            near("weight", "z", -2 * G / 1e5, 1e-5),
            below("weight", "max moved", 5e-4),
            spring={"stiffness": 1e5, "damping": 200},
        ),
    )
    yield (
        "damper",
        weight_on_slider(
            "A damper lets a weight sink at m g / c.", 2, near("weight", "vz", -2 * G / 40), spring={"damping": 40}
        ),
    )
    rate, zeta = 2 * pi, 0.1
    sag = G / rate**2
    overshoot = exp(-pi * zeta / sqrt(1 - zeta**2))
    yield (
        "damped_spring",
        weight_on_slider(
            "A damped spring overshoots by exp(-pi z / sqrt(1 - z^2)).",
            1,
            near("weight", "min z", -sag * (1 + overshoot), sag / 30),
            spring={"stiffness": 2 * rate**2, "damping": 4 * zeta * rate},
        ),
    )
    torsion = {"stiffness": ARM_TORQUE * cos(0.4) / 0.4, "damping": 6}
    yield (
        "torsion_spring",
        arm_on_hinge(
            "An arm settles where its spring balances its weight.", 4, near("arm", "z", -0.5 * sin(0.4)), spring=torsion
        ),
    )
    cord = joint("distance", "world", "weight", anchors=[(0, 0, 1), ORIGIN], spring={"stiffness": 100, "damping": 20})
    yield (
        "distance_spring",
        scene(
            "A distance spring rests at its first length.",
            3,
            [WEIGHT],
            near("weight", "z", -2 * G / 100),
            joints=[cord],
        ),
    )


def dry_friction():
    yield (
        "hinge_friction_holds",
        arm_on_hinge("Friction just above the load holds an arm.", 5, stays("arm", 1e-4), friction=1.02 * ARM_TORQUE),
    )
    yield (
        "slider_friction_slips",
        weight_on_slider(
            "Friction just below the load lets it gain the difference.",
            2,
            near("weight", "vz", -0.1 * G),
            friction=0.95 * 2 * G,
        ),
    )
    spun = ARM | {"velocity": (0, 0, -2), "angular_velocity": (0, 4, 0)}
    yield (
        "hinge_friction_brakes",
        arm_on_hinge(
            "Friction brakes with a steady torque.",
            1,
            near("arm", "wy", 4 - 1 / ARM_MOMENT),
            arm=spun,
            gravity=NO_GRAVITY,
            friction=1,
        ),
    )


def motors():
    yield (
        "velocity_motor",
        arm_on_hinge(
            "A strong motor keeps its speed under load.",
            3,
            near("arm", "wy", -pi),
            near("arm", "min wy", -pi),
            near("arm", "x", -0.5),
            motor=motor("velocity", -pi, max_effort=500),
        ),
    )
    yield (
        "fast_velocity_motor",
        arm_on_hinge(
            "A motor turns an arm by two radians in a step.",
            1,
            near("arm", "wy", 120),
            near("arm", "speed", 60),
            motor=motor("velocity", 120),
        ),
    )
    yield (
        "torque_motor",
        arm_on_hinge(
            "A torque gives t / I.",
            2,
            near("arm", "wy", 2 * 3 / ARM_MOMENT),
            gravity=NO_GRAVITY,
            motor=motor("torque", 3),
        ),
    )
    yield (
        "position_motor",
        arm_on_hinge(
            "A servo reaches its target and holds it under load.",
            2,
            near("arm", "z", 0.5 * sin(0.7), 5e-4),
            below("arm", "speed", 1e-3),
            motor=motor("position", -0.7, max_effort=40),
        ),
    )
    yield (
        "servo_just_strong_enough",
        arm_on_hinge(
            "A servo holds a load just under its limit.",
            3,
            stays("arm", 1e-4),
            motor=motor("position", 0, max_effort=1.02 * ARM_TORQUE),
        ),
    )
    yield (
        "motor_just_too_weak",
        weight_on_slider(
            "A motor at its limit lets the load gain the difference.",
            2,
            near("weight", "vz", -0.1 * G),
            motor=motor("velocity", 1, max_effort=0.95 * 2 * G),
        ),
    )
    yield (
        "servo_with_gains",
        weight_on_slider(
            "A servo with gains sags by the load over its stiffness.",
            3,
            near("weight", "z", 0.5 - 2 * G / 200),
            motor=motor("position", 0.5, stiffness=200, damping=30),
        ),
    )
    yield (
        "motor_against_limit",
        arm_on_hinge(
            "A motor does not drive through a limit.",
            2,
            near("arm", "max z", 0.5 * sin(0.5), 1e-3),
            below("arm", "speed", 1e-3),
            limits=[-0.5, 0.5],
            motor=motor("velocity", -3, max_effort=1e4),
        ),
    )
    ball = joint("ball", "world", "arm", anchor=ORIGIN, motor=motor("position", (0, 0, 1), max_effort=100))
    yield (
        "ball_servo",
        scene(
            "A ball joint's servo turns about a vector in the world frame.",
            2,
            [ARM],
            near("arm", "y", 0.5 * sin(1)),
            near("arm", "z", 0, 1e-3),
            joints=[ball],
        ),
    )
    wheel = body("wheel", cylinder(0.2, 0.1))
    hull = body("hull", cylinder(0.4, 0.1), (0, 0, 0.2), mass=2)
    drive = hinge("hull", "wheel", ORIGIN, Z, motor=motor("velocity", 90, max_effort=2))
    yield (
        "reaction_wheel",
        scene(
            "A motor between free bodies adds no angular momentum.",
            2,
            [wheel, hull],
            near("wheel", "wz", 80),
            near("hull", "wz", -10),
            joints=[drive],
            gravity=NO_GRAVITY,
        ),
    )
    press = body("press", box(0.4, 0.4, 0.1), (0, 0, 0.4), mass=5)
    ram = slider("world", "press", Z, motor=motor("velocity", -0.5, max_effort=1e4))
    yield (
        "press",
        scene(
            "A press stalls on a light box.",
            2,
            [FLOOR, press, body("box", cube(0.1), (0, 0, 0.05), mass=0.1)],
            near("press", "min z", 0.15, 5e-4),
            stays("box"),
            joints=[ram],
        ),
    )


def slider_crank():
    crank = body("crank", cylinder(0.25, 0.05), orientation=ALONG_Y)
    rod = body("rod", box(0.6, 0.03, 0.03), (0.5, 0.1, 0), mass=0.3)
    piston = body("piston", cube(0.1), (0.8, 0.2, 0), mass=5)
    joints = [
        hinge("world", "crank", ORIGIN, motor=motor("velocity", 4 * pi)),
        hinge("crank", "rod", (0.2, 0, 0)),
        hinge("rod", "piston", (0.8, 0, 0)),
        slider("world", "piston", X),
    ]
    expect = [near("piston", "min x", 0.4, 2e-3), near("piston", "max x", 0.8, 1e-3), near("piston", "x", 0.8, 5e-3)]
    return scene("A piston's stroke is twice the crank's radius.", 3, [crank, rod, piston], expect, joints=joints)


def kinematic():
    deck = body("deck", box(20, 4, 0.2), (0, 0, -0.1), kinematic=True)
    crates = side_by_side(FLAT_SOLIDS, 0.05)
    expect = [[near(name, "vx", 2), near(name, "x", 4 - 2**2 / G, 2 * DT)] for name in FLAT_SOLIDS]
    yield (
        "conveyor",
        scene("A belt brings a body up to its speed at mu g.", 2, [deck | {"velocity": (2, 0, 0)}, *crates], *expect),
    )
    lift = deck | {"path": {"keyframes": [{"time": 2, "position": (1, 0, 1.9)}, {"time": 4, "position": (0, 0, -0.1)}]}}
    expect = [[near(name, "max z", 2.05, 1e-3), below(name, "moved", 1e-3)] for name in FLAT_SOLIDS]
    yield "lift", scene("A gentle lift carries bodies up and back, without slip.", 4.5, [lift, *crates], *expect)
    jolt = deck | {"path": {"keyframes": [{"time": 0.5, "position": (0, 0, 1.9)}], "smooth": False}}
    yield (
        "lift_stops_dead",
        scene(
            "A lift that stops dead throws its load up by v^2 / 2 g.",
            1.2,
            [jolt, crates[0]],
            near("box", "max z", 2.05 + 16 / (2 * G), 4 * DT),
        ),
    )
    table = body("table", cylinder(2, 0.2), (0, 0, -0.1), kinematic=True, angular_velocity=(0, 0, pi / 2))
    rider = body("rider", box(0.2, 0.2, 0.1), (1, 0, 0.05), velocity=(0, pi / 2, 0), angular_velocity=(0, 0, pi / 2))
    yield (
        "turntable",
        scene(
            "A box rides a turntable for two turns without creeping outwards.",
            8,
            [table, rider],
            below("rider", "moved", 0.01),
        ),
    )
    blade = body("blade", box(0.1, 1, 0.5), (-0.2, 0, 0.2), kinematic=True, velocity=(0.5, 0, 0))
    row = [body(f"b{i}", box(0.3, 0.3, 0.1), (0.3 * i, 0, 0.05), mass=10**i) for i in range(4)]
    yield (
        "bulldozer",
        scene(
            "A blade pushes a row of ever heavier boxes without squeezing it.",
            2,
            [FLOOR, blade, *row],
            near("b3", "x", 1.9, 2e-3),
            near("b3", "vx", 0.5),
        ),
    )


def filters():
    shelf = static("shelf", box(4, 4, 0.1), (0, 0, 0.95), group="shelves")
    solid, ghost, excluded = side_by_side(dict.fromkeys(("solid", "ghost", "excluded"), cube(0.2)), 1.3)
    bodies = [FLOOR, shelf, solid, ghost | {"passes_through": ["shelves"]}, excluded]
    expect = [near("solid", "z", 1.1), near("ghost", "z", 0.1), near("excluded", "z", 0.1)]
    return scene(
        "A filter lets a body through one thing, and no other.",
        1,
        bodies,
        expect,
        excluded_pairs=[["excluded", "shelf"]],
    )


def cases():
    for group in (limits, springs, dry_friction, motors, kinematic):
        yield from group()
    yield "slider_crank", slider_crank()
    yield "filters", filters()
