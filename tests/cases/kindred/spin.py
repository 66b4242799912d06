"""Free rotation, tops and wheels."""

from math import cos, hypot, pi, sin, sqrt

from parts import (
    ALONG_X,
    DT,
    FLOOR,
    GROUNDS,
    NO_GRAVITY,
    ROLLERS,
    G,
    X,
    Y,
    Z,
    below,
    body,
    box,
    compound,
    cube,
    cylinder,
    hull_box,
    joint,
    near,
    rollers,
    scene,
    sphere,
    stays,
    turn,
)


def free(why, duration, thing, *expect, **more):
    return scene(why, duration, [thing], *expect, gravity=NO_GRAVITY, **more)


def about_its_center(shape, center, spin, **more):
    """A body whose centre of mass rests at `center`, so that its origin shows which way it points."""
    (x, y, z), (p, q, r) = center, spin
    return body("body", shape, velocity=(y * r - z * q, z * p - x * r, x * q - y * p), angular_velocity=spin, **more)


def middle_axis(rate, dt=DT):
    size = (0.1, 0.3, 0.6)
    i1, i2, i3 = (sum(s * s for s in size) - s * s for s in size)
    spin = (rate / 100, rate, 0)
    energy, momentum = i1 * spin[0] ** 2 + i2 * rate**2, (i1 * spin[0]) ** 2 + (i2 * rate) ** 2
    fastest = sqrt((energy * (i1 + i3) - momentum) / (i1 * i3))
    thing = about_its_center(hull_box(*size, (0, 0.5, 0)), (0, 0.5, 0), spin)
    expect = [
        near("body", "max y", 1),
        near("body", "max spin", fastest),
        near("body", "min spin", rate),
        near("body", "min wy", rate),
    ]
    why = "A spin about the middle axis flips the body end over end, and keeps its energy and angular momentum."
    return free(why, 60 / rate, thing, expect, dt=dt)


def stable_axis(axis):
    center = [0.5 * a for a in axis]
    spin = [20 * a + 0.05 * (1 - a) for a in axis]
    thing = about_its_center(hull_box(0.1, 0.3, 0.6, center), center, spin)
    return free(
        "A spin about the longest or shortest axis is stable.",
        10,
        thing,
        below("body", "max moved", 0.03),
        near("body", "spin", 20),
    )


def wobble(shape, k, spin, dt=DT, **more):
    """`k` is the moment about the body's z axis over that across it."""
    rate = hypot(*spin)
    lean = (k * spin[2]) ** 2 / (spin[0] ** 2 + (k * spin[2]) ** 2)
    other_side = spin[2] * (k + (1 - k) * (2 * lean - 1))
    extreme = near("body", "min wz" if k < 1 else "max wz", other_side, rate / 30)
    why = "A body with two equal moments keeps its rate of spin while its axis cones about the angular momentum."
    thing = body("body", shape, angular_velocity=spin, **more)
    return free(why, 5, thing, near("body", "max spin", rate), near("body", "min spin", rate), extreme, dt=dt)


def very_fast():
    thing = about_its_center(hull_box(0.2, 0.2, 0.05, (0.3, 0, 0)), (0.3, 0, 0), (0, 0, 101 * pi))
    return free(
        "Nothing caps a spin: after 50.5 turns in a second the body faces backwards.",
        1,
        thing,
        near("body", "x", 0.6),
        near("body", "y", 0, 0.01),
    )


def thrown_hammer():
    shape = compound((cube(0.1), (0.4, 0, 0)), (cube(0.1), (0, 0, 0)))
    shape["parts"][0]["relative_density"] = 3
    hammer = about_its_center(shape, (0.3, 0, 0), (0, 0, 3 * pi))
    expect = [near("body", "x", 0.6, 0.003), near("body", "y", 0, 0.005), near("body", "vz", -G)]
    return scene("A hammer turns about its centre of mass, which falls like a point.", 1, [hammer], expect)


def gyroscope(rate):
    radius, arm = 0.2, 0.1
    precession = G * arm / (radius**2 / 2 * rate)
    disc = body(
        "disc",
        cylinder(radius, 0.02),
        (arm, 0, 0),
        orientation=ALONG_X,
        angular_velocity=(rate, 0, precession),
        velocity=(0, precession * arm, 0),
    )
    seconds = 2
    expect = [
        near("disc", "min z", 0, arm / 30),
        near("disc", "y", arm * sin(precession * seconds), arm / 20),
        near("disc", "x", arm * cos(precession * seconds), arm / 20),
        near("disc", "spin", rate),
    ]
    why = "A gyroscope held at one end stays level, and precesses at m g r / (I w)."
    return scene(why, seconds, [disc], expect, joints=[joint("ball", "world", "disc", anchor=(0, 0, 0))])


def top():
    lean, rate = 0.1, 80
    shape = compound((cylinder(0.2, 0.02), (0, 0, 0)), (sphere(0.01), (0, 0, -0.1)))
    axis = (sin(lean), 0, cos(lean))
    height = 0.01 + 0.1 * cos(lean)
    thing = body("top", shape, (0, 0, height), orientation=turn(Y, lean), angular_velocity=[rate * a for a in axis])
    expect = [near("top", "min z", height, 1e-3), near("top", "spin", rate)]
    return scene("A fast top on a smooth floor does not fall.", 3, [FLOOR, thing], expect, friction=0)


def rolling_coin():
    lean = 0.05
    height = 0.2 * cos(lean) + 0.005 * sin(lean)
    spin = (0, 20 * cos(lean), 20 * sin(lean))
    coin = body(
        "coin",
        cylinder(0.2, 0.01),
        (0, 0, height),
        orientation=turn(X, pi / 2 + lean),
        velocity=(4, 0, 0),
        angular_velocity=spin,
    )
    expect = [near("coin", "min z", height, 2e-3), near("coin", "speed", 4, 0.08)]
    return scene("A fast coin that leans a little stays up, and keeps its speed.", 3, [FLOOR, coin], expect, friction=1)


def fast_wheels(ground, speed):
    bodies = [
        r | {"position": (-5, *r["position"][1:])}
        for r in rollers(velocity=(speed, 0, 0), angular_velocity=(0, speed / 0.1, 0))
    ]
    expect = [
        [
            near(name, "vx", speed),
            near(name, "max z", 0.1, 5e-4),
            near(name, "min z", 0.1, 5e-4),
            near(name, "vy", 0, 0.02),
        ]
        for name in ROLLERS
    ]
    return scene(
        "A wheel that turns by several radians in a step rolls as smoothly as a slow one.",
        10 / speed,
        [ground, *bodies],
        *expect,
    )


def loaded_ball(dt):
    """Let go with its centre of mass beside its centre. Its peak spin is first order in the step: 2.6% low at 60 Hz."""
    offset, radius = 0.03, 0.1
    ball = body("ball", sphere(radius), (0, 0, radius), center_of_mass=(offset, 0, 0))
    fastest = sqrt(2 * G * offset / (0.4 * radius**2 + (radius - offset) ** 2))
    expect = [
        near("ball", "max x", pi * radius, 0.01),
        near("ball", "max spin", fastest, fastest * (0.01 + 1.5 * dt)),
        near("ball", "min x", 0, 0.01),
    ]
    return scene(
        "A loaded ball rocks through half a turn, and keeps its energy.", 3, [FLOOR, ball], expect, friction=1, dt=dt
    )


def spinning_plate():
    plate = body("plate", box(0.5, 0.3, 0.05), (0, 0, 0.025), angular_velocity=(0, 0, 40))
    drum = body("drum", cylinder(0.2, 0.1), (1, 0, 0.05), angular_velocity=(0, 0, 40))
    expect = [[near(name, "wz", 40), *stays(name)] for name in ("plate", "drum")]
    return scene(
        "On a smooth floor a flat body spins on the spot for ever.", 3, [FLOOR, plate, drum], *expect, friction=0
    )


def cases():
    yield "middle_axis", middle_axis(10)
    yield "middle_axis_fast", middle_axis(45)
    yield "middle_axis_in_short_steps", middle_axis(20, 1 / 400)
    yield "long_axis", stable_axis(Z)
    yield "short_axis", stable_axis(X)
    yield "needle", wobble(box(0.01, 0.01, 1), 2e-4 / (1 + 1e-4), (2, 0, 60))
    yield "wobbling_plate", wobble(cylinder(0.3, 0.01), 0.045 / (0.0225 + 1e-4 / 12), (12, 0, 9))
    yield "rod_in_long_steps", wobble(box(0.1, 0.1, 0.5), 0.02 / 0.26, (3, 0, 20), dt=1 / 20)
    yield "given_inertia", wobble(sphere(0.3), 0.25, (5, 0, 15), inertia=(0.04, 0.04, 0.01))
    yield "very_fast", very_fast()
    yield "thrown_hammer", thrown_hammer()
    yield "gyroscope", gyroscope(50)
    yield "fast_gyroscope", gyroscope(300)
    yield "top", top()
    yield "rolling_coin", rolling_coin()
    for name, ground in GROUNDS.items():
        yield f"fast_wheels_on_{name}", fast_wheels(ground, 30)
    yield "loaded_ball", loaded_ball(DT)
    yield "loaded_ball_in_short_steps", loaded_ball(1 / 300)
    yield "spinning_plate", spinning_plate()
