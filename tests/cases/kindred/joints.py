"""Joints hold, and neither take energy nor give it."""

from itertools import pairwise
from math import cos, cosh, pi, radians, sin, sqrt, tan

from parts import (
    ALONG_Y,
    DT,
    FLOOR,
    NO_GRAVITY,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    above,
    below,
    body,
    box,
    capsule,
    cube,
    cylinder,
    hinge,
    joint,
    leaning_gravity,
    near,
    scene,
    slider,
    sphere,
    stays,
    turn,
)


def pendulum_period(length, amplitude):
    a, b = 1, cos(amplitude / 2)
    for _ in range(8):
        a, b = (a + b) / 2, sqrt(a * b)
    return 2 * pi * sqrt(length / G) / a


def pendulum(kind, degrees, dt=DT):
    """A bob of radius 0.05 m on an arm of 1 m."""
    angle = radians(degrees)
    start = (sin(angle), 0, -cos(angle))
    link, effective = {
        "hinge": (hinge("world", "bob", ORIGIN), 1.001),
        "ball": (joint("ball", "world", "bob", anchor=ORIGIN), 1.001),
        "rod": (joint("distance", "world", "bob", anchors=[ORIGIN, start]), 1),
        "spheres": (
            joint("sphere_on_sphere", "world", "bob", centers=[ORIGIN] * 2, radii=[0.8, 0.2], rolling=False),
            1,
        ),
        "rolling_spheres": (joint("sphere_on_sphere", "world", "bob", centers=[ORIGIN] * 2, radii=[0.95, 0.05]), 1.4),
    }[kind]
    drop = 1 - cos(angle)
    expect = [
        near("bob", "z", start[2], drop / 20),
        near("bob", "max z", start[2], drop / 20),
        near("bob", "min z", -1, 2e-3),
        near("bob", "max speed", sqrt(2 * G * drop / effective), sqrt(2 * G * drop) / 50),
    ]
    why = "After three periods a pendulum is back at its height."
    return scene(
        why, 3 * pendulum_period(effective, angle), [body("bob", sphere(0.05), start)], expect, joints=[link], dt=dt
    )


def conical():
    angle = radians(50)
    rate = sqrt(G / cos(angle))
    start = (sin(angle), 0, -cos(angle))
    bob = body("bob", sphere(0.05), start, velocity=(0, rate * start[0], 0))
    expect = [
        near("bob", "max z", start[2], 0.02),
        near("bob", "min z", start[2], 0.02),
        near("bob", "speed", rate * start[0], 0.06),
    ]
    return scene(
        "A conical pendulum keeps its height.",
        8,
        [bob],
        expect,
        joints=[joint("distance", "world", "bob", anchors=[ORIGIN, start])],
    )


def whirl(kind, rate):
    bob = body("bob", cube(0.1), (0.5, 0, 0), velocity=(0, rate / 2, 0), angular_velocity=(0, 0, rate))
    link = {
        "hinge": hinge("world", "bob", ORIGIN, Z),
        "ball": joint("ball", "world", "bob", anchor=ORIGIN),
        "rope": joint("distance", "world", "bob", anchors=[ORIGIN, (0.5, 0, 0)], limits=[0, 0.5]),
    }[kind]
    expect = [near("bob", "speed", rate / 2, rate / 100), below("bob", "max moved", 1.002)]
    return scene(
        "A body whirled about a pivot keeps its speed and its radius.",
        3,
        [bob],
        expect,
        joints=[link],
        gravity=NO_GRAVITY,
    )


def links(count, direction, weight):
    """Links of 0.2 m and 0.1 kg from the origin, the last of which is the weight. Also gives each joint's place."""
    names = [*(f"link{i}" for i in range(count - 1)), "weight"]
    bodies = [
        body(name, cube(0.12), [0.2 * (i + 0.5) * d for d in direction], mass=0.1) for i, name in enumerate(names)
    ]
    bodies[-1]["mass"] = weight
    return bodies, [(a, b, [0.2 * i * d for d in direction]) for i, (a, b) in enumerate(pairwise(["world", *names]))]


def hanging_chain(kind, weight):
    bodies, places = links(10, (0, 0, -1), weight)
    more = {"axis": Y} if kind == "hinge" else {}
    joints = [joint(kind, a, b, anchor=anchor, **more) for a, b, anchor in places]
    return scene(
        "A light chain does not stretch under a heavy weight.", 2, bodies, stays("weight", 1e-3), joints=joints
    )


def swinging_chain(kind):
    angle = radians(40)
    bodies, places = links(6, (sin(angle), 0, -cos(angle)), 50)
    more = {"axis": Y} if kind == "hinge" else {}
    joints = [joint(kind, a, b, anchor=anchor, **more) for a, b, anchor in places]
    drop = 1.1 * (1 - cos(angle))
    expect = [near("weight", "min z", -1.1, 3e-3), near("weight", "z", drop - 1.1, drop / 10)]
    why = "A heavy weight on a light chain swings as a pendulum."
    return scene(why, 2 * pendulum_period(1.1, angle), bodies, expect, joints=joints)


def cantilever(count, weight):
    bodies, places = links(count, X, weight)
    joints = [joint("fixed", a, b) for a, b, _ in places]
    return scene("A welded beam does not sag.", 2, bodies, stays("weight", 2e-3), joints=joints)


def double_pendulum():
    bodies = [body("upper", sphere(0.05), (0.5, 0, 0)), body("lower", sphere(0.05), (1, 0, 0))]
    joints = [hinge("world", "upper", ORIGIN), hinge("upper", "lower", (0.5, 0, 0))]
    expect = [
        below("lower", "max z", 0.26),
        above("lower", "min z", -1.002),
        below("lower", "max speed", sqrt(2 * G * 1.5)),
    ]
    return scene("A double pendulum never has more energy than it started with.", 10, bodies, expect, joints=joints)


def welded_pair():
    spin = 3 * pi
    bodies = [
        body("heavy", cube(0.2), (-0.01, 0, 0), mass=50, velocity=(0, -0.01 * spin, 0), angular_velocity=(0, 0, spin)),
        body("light", cube(0.1), (0.5, 0, 0), velocity=(0, 0.5 * spin, 0), angular_velocity=(0, 0, spin)),
    ]
    expect = [near("light", "x", -0.5), near("light", "y", 0, 0.05), near("light", "wz", spin)]
    return scene(
        "Two welded bodies turn as one.",
        3,
        bodies,
        expect,
        joints=[joint("fixed", "heavy", "light")],
        gravity=NO_GRAVITY,
    )


def welded_table_lands():
    legs = [
        body(f"leg{i}", box(0.05, 0.05, 0.6), (0.4 * x, 0.3 * y, 0.8), mass=0.2)
        for i, (x, y) in enumerate([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    ]
    top = body("top", box(1, 0.8, 0.1), (0, 0, 1.15), mass=200)
    expect = [near("top", "min z", 0.65, 2e-3), near("top", "moved", 0.5, 2e-3), below("top", "speed", 1e-3)]
    joints = [joint("fixed", "top", leg["name"]) for leg in legs]
    return scene(
        "A heavy table lands on light welded legs, which do not give.", 1.5, [FLOOR, top, *legs], expect, joints=joints
    )


def door_on_two_hinges():
    door = body("door", box(1, 0.04, 2), (0.5, 0, 0), mass=30, velocity=(0, 0.5 * pi, 0), angular_velocity=(0, 0, pi))
    joints = [hinge("world", "door", (0, 0, z), Z) for z in (-0.8, 0.8)]
    expect = [near("door", "wz", pi), near("door", "x", -0.5), near("door", "min z", 0, 5e-4)]
    return scene("A second hinge on the same axis changes nothing.", 3, [door], expect, joints=joints)


def parallelogram():
    angle = radians(60)
    x, z = sin(angle), -cos(angle)
    arms = [body(f"arm{i}", box(0.02, 0.02, 1), (i + x / 2, 0, z / 2), orientation=turn(Y, -angle)) for i in range(2)]
    bar = body("bar", box(1, 0.05, 0.05), (0.5 + x, 0, z), mass=10)
    joints = [
        j for i in range(2) for j in (hinge("world", f"arm{i}", (i, 0, 0)), hinge(f"arm{i}", "bar", (i + x, 0, z)))
    ]
    expect = [near("bar", "z", z, 0.025), near("bar", "min z", -1, 2e-3), below("bar", "max spin", 0.02)]
    why = "A parallelogram of four hinges swings as a pendulum, and its bar stays level."
    return scene(why, 3 * pendulum_period((10 + 2 / 3) / 11, angle), [*arms, bar], expect, joints=joints)


def rail():
    angle = radians(25)
    cart = body("cart", box(0.3, 0.2, 0.1), center_of_mass=(0, 0.3, 0.1))
    expect = [near("cart", "speed", 2 * G * sin(angle)), below("cart", "max spin", 1e-3), near("cart", "y", 0, 5e-4)]
    return scene(
        "A lopsided cart on a rail gains g sin a.",
        2,
        [cart],
        expect,
        joints=[slider("world", "cart", (1, 0, -tan(angle)))],
    )


def bead_on_spoke():
    spoke = body("spoke", cylinder(0.1, 0.1), kinematic=True, angular_velocity=(0, 0, 2))
    bead = body("bead", sphere(0.02), (0.2, 0, 0), velocity=(0, 0.4, 0), angular_velocity=(0, 0, 2))
    radius = 0.2 * cosh(pi)
    why = "A bead on a turning spoke flies out as cosh(w t)."
    return scene(
        why, pi / 2, [spoke, bead], near("bead", "min x", -radius, radius / 20), joints=[slider("spoke", "bead", X)]
    )


def cart(chassis_mass):
    angle = radians(10)
    places = [(x, y, 0.2) for x in (-0.5, 0.5) for y in (-0.4, 0.4)]
    wheels = [body(f"wheel{i}", cylinder(0.2, 0.1), place, orientation=ALONG_Y) for i, place in enumerate(places)]
    chassis = body("chassis", box(1.2, 0.6, 0.1), (0, 0, 0.25), mass=chassis_mass)
    joints = [hinge("chassis", wheel["name"], wheel["position"]) for wheel in wheels]
    speed = 3 * G * sin(angle) * (chassis_mass + 4) / (chassis_mass + 6)
    expect = [
        near("chassis", "vx", speed),
        near("chassis", "min z", 0.25, 1e-3),
        near("chassis", "max z", 0.25, 1e-3),
        near("chassis", "y", 0, 0.01),
    ]
    why = "A cart rolls downhill as if each wheel had half its mass again."
    return scene(why, 3, [FLOOR, chassis, *wheels], expect, joints=joints, gravity=leaning_gravity(angle))


def free_wheel(axis, rate):
    wheel = body("wheel", box(0.5, 0.2, 0.1), angular_velocity=[rate * a for a in axis])
    expect = [near("wheel", "spin", rate), stays("wheel")]
    return scene(
        "A body on a hinge through its centre keeps its spin, about any axis.",
        5,
        [wheel],
        *expect,
        joints=[hinge("world", "wheel", ORIGIN, axis)],
    )


def tripod():
    feet = [(cos(2 * pi * i / 3), sin(2 * pi * i / 3), 0) for i in range(3)]
    joints = [joint("distance", "world", "load", anchors=[foot, (0, 0, 0.1)]) for foot in feet]
    return scene(
        "Three nearly level rods carry a tonne.",
        2,
        [body("load", sphere(0.05), (0, 0, 0.1), mass=1000)],
        stays("load"),
        joints=joints,
    )


def heavy_on_slider():
    bodies = [
        body("carriage", cube(0.1), mass=0.1, velocity=(1, 0, 0)),
        body("load", cube(0.3), (0, 1, 0), mass=100, velocity=(1, 0, 0)),
    ]
    joints = [slider("world", "carriage", X), joint("fixed", "carriage", "load")]
    expect = [near("load", "x", 2), near("load", "min z", 0, 2e-3)]
    return scene("A light carriage takes a heavy load along, a metre to its side.", 2, bodies, expect, joints=joints)


def jerked_chain():
    bodies, places = links(8, (0, 0, -1), 100)
    bodies[-1]["velocity"] = (0, 0, -10)
    joints = [joint("ball", a, b, anchor=anchor) for a, b, anchor in places]
    return scene("A taut chain stops a jerk at once.", 1, bodies, stays("weight", 2e-3), joints=joints)


def swinging_needle():
    angle = radians(70)
    rod = body("rod", capsule(0.001, 1), (sin(angle) / 2, 0, -cos(angle) / 2), orientation=turn(Y, -angle))
    drop = (1 - cos(angle)) / 2
    expect = [near("rod", "z", drop - 0.5, drop / 20), near("rod", "max spin", sqrt(6 * G * drop), 0.08)]
    why = "A needle on a ball joint swings as a pendulum of two thirds its length."
    return scene(
        why, 3 * pendulum_period(2 / 3, angle), [rod], expect, joints=[joint("ball", "world", "rod", anchor=ORIGIN)]
    )


def pendulum_on_cart():
    bodies = [body("cart", cube(0.2), mass=3), body("bob", sphere(0.05), (1, 0, 0))]
    joints = [slider("world", "cart", X), hinge("cart", "bob", ORIGIN)]
    expect = [near("cart", "max x", 0.5), near("cart", "min x", 0, 5e-3), near("bob", "min z", -1, 2e-3)]
    return scene("A pendulum on a free cart leaves their centre of mass in place.", 6, bodies, expect, joints=joints)


def lasting_pendulum():
    bob = body("bob", sphere(0.05), (sin(0.5), 0, -cos(0.5)))
    drop = 1 - cos(0.5)
    expect = [near("bob", "z", drop - 1, drop / 10), near("bob", "max z", drop - 1, drop / 20)]
    return scene(
        "Thirty swings later it has the same energy.",
        30 * pendulum_period(1.001, 0.5),
        [bob],
        expect,
        joints=[hinge("world", "bob", ORIGIN)],
    )


def cases():
    for kind in ("hinge", "ball", "rod", "spheres", "rolling_spheres"):
        yield f"pendulum_on_{kind}", pendulum(kind, 90)
    yield "pendulum_from_near_the_top", pendulum("hinge", 150)
    yield "pendulum_of_two_degrees", pendulum("hinge", 2)
    yield "pendulum_in_long_steps", pendulum("hinge", 45, 1 / 20)
    yield "pendulum_in_short_steps", pendulum("ball", 45, 1 / 250)
    yield "conical_pendulum", conical()
    for kind in ("hinge", "ball", "rope"):
        yield f"whirled_on_{kind}", whirl(kind, 10)
        yield f"whirled_fast_on_{kind}", whirl(kind, 60)
    for kind in ("hinge", "ball"):
        yield f"weight_hangs_on_{kind}_chain", hanging_chain(kind, 100)
        yield f"weight_swings_on_{kind}_chain", swinging_chain(kind)
    yield "short_cantilever", cantilever(4, 100)
    yield "long_cantilever", cantilever(20, 5)
    yield "double_pendulum", double_pendulum()
    yield "welded_pair", welded_pair()
    yield "welded_table_lands", welded_table_lands()
    yield "door_on_two_hinges", door_on_two_hinges()
    yield "parallelogram", parallelogram()
    yield "rail", rail()
    yield "bead_on_spoke", bead_on_spoke()
    yield "cart", cart(10)
    yield "heavy_cart", cart(1000)
    yield "free_wheel", free_wheel(Y, 200)
    yield "free_wheel_askew", free_wheel((0.6, 0, 0.8), 20)
    yield "tripod", tripod()
    yield "heavy_on_slider", heavy_on_slider()
    yield "jerked_chain", jerked_chain()
    yield "swinging_needle", swinging_needle()
    yield "pendulum_on_cart", pendulum_on_cart()
    yield "lasting_pendulum", lasting_pendulum()
