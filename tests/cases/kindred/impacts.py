"""Bounces and collisions."""

from math import cos, radians, sin, sqrt

from parts import (
    ALONG_X,
    DT,
    FLAT_SOLIDS,
    FLOOR,
    GROUNDS,
    NO_GRAVITY,
    G,
    Z,
    below,
    body,
    box,
    capsule,
    cube,
    cylinder,
    hinge,
    hull_box,
    joint,
    leaning_gravity,
    near,
    scene,
    side_by_side,
    sphere,
    static,
    stays,
    turn,
)


def flat_bounce(ground, e, dt=DT):
    """It starts 1 m up, and the run ends at the top of the first bounce."""
    fall = sqrt(2 / G)
    bodies = [*side_by_side(FLAT_SOLIDS, 1.05), body("capsule", capsule(0.05, 0.3), (0, 2, 1.05), orientation=ALONG_X)]
    expect = [
        [
            near(b["name"], "z", 0.05 + e * e, 0.03 * e),
            below(b["name"], "max spin", 0.02),
            near(b["name"], "x", 0, 1e-3),
        ]
        for b in bodies
    ]
    why = "A body that lands flat comes straight back up to e^2 of its height, without spin."
    return scene(why, (1 + e) * fall, [ground, *bodies], *expect, restitution=e, dt=dt)


def lasting_bounce(shape, mu, dt):
    period = 1
    top = 0.1 + G * period**2 / 8
    expect = [near("body", "max z", top, 0.02), near("body", "z", top, 0.04), below("body", "max spin", 0.02)]
    why = "With restitution 1, the tenth bounce is as high as the first."
    return scene(why, 10 * period, [FLOOR, body("body", shape, (0, 0, top))], expect, restitution=1, friction=mu, dt=dt)


def settling(e, dt):
    seconds = 1 + sqrt(2 * 0.5 / G) * (1 + e) / (1 - e)
    bodies = side_by_side(FLAT_SOLIDS | {"sphere": sphere(0.05)}, 0.55)
    expect = [[below(b["name"], "speed", 1e-3), near(b["name"], "z", 0.05, 5e-4)] for b in bodies]
    why = "The bounces end after sqrt(2 h / g) (1 + e) / (1 - e)."
    return scene(why, seconds, [FLOOR, *bodies], *expect, restitution=e, dt=dt)


def bouncy_stack():
    bodies = [body(f"box{i}", cube(0.2), (0, 0, 0.1 + 0.2 * i)) for i in range(5)]
    return scene("Restitution adds no energy to a stack at rest.", 3, [FLOOR, *bodies], stays("box4"), restitution=1)


def head_on(shape, mass, e, speed):
    """The other body has 1 kg, and comes at the same speed."""
    gap = 0.41 * speed if speed < 10 else 3.7
    a = body("a", shape, (-0.1 - gap / 2, 0, 0), mass=mass, velocity=(speed, 0, 0))
    b = body("b", shape, (0.1 + gap / 2, 0, 0), velocity=(-speed, 0, 0))
    common, parting = speed * (mass - 1) / (mass + 1), 2 * e * speed / (mass + 1)
    expect = [near("a", "vx", common - parting, speed / 100), near("b", "vx", common + mass * parting, speed / 100)]
    expect += [below(name, "spin", speed / 10) for name in "ab"]
    why = "Momentum is conserved, and the bodies part at e times the speed at which they met."
    return scene(why, 0.5, [a, b], expect, restitution=e, gravity=NO_GRAVITY)


def glancing(speed):
    angle = radians(30)
    cue = body("cue", sphere(0.1), (-1.03, 0, 0), velocity=(speed, 0, 0))
    target = body("target", sphere(0.1), (0, 0.2 * sin(angle), 0))
    expect = [
        near("target", "vx", speed * cos(angle) ** 2, speed / 50),
        near("target", "vy", speed * cos(angle) * sin(angle), speed / 50),
        near("cue", "speed", speed * sin(angle), speed / 50),
    ]
    why = "Equal smooth balls part at a right angle, the struck one along the line of their centres at the impact."
    return scene(why, 2 / speed + 0.1, [cue, target], expect, restitution=1, friction=0, gravity=NO_GRAVITY)


def cradle(shape, moving):
    bodies = [
        body(f"b{i}", shape, (0.2 * i - (0.31 if i < moving else 0), 0, 0), velocity=(3 if i < moving else 0, 0, 0))
        for i in range(5)
    ]
    expect = [near(f"b{i}", "vx", 3 if i >= 5 - moving else 0, 0.03) for i in range(5)]
    return scene("As many leave a Newton's cradle as arrive.", 0.5, bodies, expect, restitution=1, gravity=NO_GRAVITY)


def hanging_cradle():
    lift = radians(40)
    bodies = [body(f"b{i}", sphere(0.1), (0.2 * i, 0, 0)) for i in range(4)]
    bodies[0]["position"] = (-2 * sin(lift), 0, 2 - 2 * cos(lift))
    joints = [hinge("world", f"b{i}", (0.2 * i, 0, 2)) for i in range(4)]
    expect = [
        near("b3", "max z", 2 - 2 * cos(lift), 0.02),
        below("b1", "max moved", 0.03),
        below("b2", "max moved", 0.03),
    ]
    why = "The last pendulum rises as high as the first fell, and those between them stay."
    return scene(why, 1.8, bodies, expect, restitution=1, friction=0, joints=joints)


def between_walls(speed):
    walls = [static(f"wall{x}", box(0.02, 2, 2), (x * 0.51, 0, 0)) for x in (-1, 1)]
    ball = body("ball", sphere(0.05), velocity=(speed, 0, 0))
    expect = [near("ball", "speed", speed), below("ball", "max moved", 0.451)]
    return scene(
        "An elastic ball keeps its speed between two walls.",
        3,
        [*walls, ball],
        expect,
        restitution=1,
        gravity=NO_GRAVITY,
    )


def ball_on_ball():
    heavy = body("heavy", sphere(0.2), (0, 0, 0.5), mass=100, velocity=(0, 0, -3))
    light = body("light", sphere(0.05), (0, 0, 0.76), velocity=(0, 0, -3))
    why = "A light ball that follows a heavy one off the floor leaves at nearly three times its speed."
    return scene(why, 0.5, [FLOOR, heavy, light], near("light", "vz", 3 * 299 / 101), restitution=1, gravity=NO_GRAVITY)


def struck_bar(e):
    speed, arm, moment = 4, 0.4, (1 + 0.1**2) / 12
    impulse = (1 + e) * speed / (2 + arm**2 / moment)
    bodies = [
        body("bar", box(0.1, 1, 0.1)),
        body("ball", sphere(0.05), (-0.1 - 5.5 * speed * DT, arm, 0), velocity=(speed, 0, 0)),
    ]
    expect = [
        near("bar", "vx", impulse, 0.04 * impulse),
        near("bar", "wz", -impulse * arm / moment, 0.04 * impulse * arm / moment),
    ]
    why = "A blow off the centre gives the bar J / m and J r / I."
    return scene(why, 7 * DT, bodies, expect, restitution=e, friction=0, gravity=NO_GRAVITY)


def oblique_bounce(mu):
    along, down, e = 4, 3, 0.8
    lost = min(2 / 7 * along, mu * (1 + e) * down)
    ball = body("ball", sphere(0.1), (0, 0, 0.52), velocity=(along, 0, -down))
    expect = [near("ball", "vx", along - lost), near("ball", "vz", e * down), near("ball", "wy", 25 * lost)]
    why = "In a bounce friction takes mu times the normal impulse, or less if that makes the ball roll."
    return scene(why, 0.4, [FLOOR, ball], expect, restitution=e, friction=mu, gravity=NO_GRAVITY)


def ballistic_pendulum():
    swing = 0.05 * 100 / 5.05
    bob = body("bob", cube(0.2), mass=5)
    shot = body("shot", sphere(0.01), (-0.6, 0, 0), mass=0.05, velocity=(100, 0, 0))
    joints = [
        joint("distance", "world", "bob", anchors=[(x, y, 2), (x, y, 0.1)]) for x in (-0.1, 0.1) for y in (-0.1, 0.1)
    ]
    why = "A shot shares its momentum with a block on four rods, which then rises by v^2 / 2 g."
    return scene(why, 1, [bob, shot], near("bob", "max z", swing**2 / (2 * G), 0.002), friction=0, joints=joints)


def dead_landing(ground):
    bodies = side_by_side(FLAT_SOLIDS | {"sphere": sphere(0.05)}, 5.05, mass=50)
    expect = [
        [near(b["name"], "min z", 0.05, 1e-3), below(b["name"], "max vz", 0.01), near(b["name"], "moved", 5, 1e-3)]
        for b in bodies
    ]
    return scene("Without restitution a body from 5 m up neither sinks nor rebounds.", 1.5, [ground, *bodies], *expect)


def throw():
    ball = body("ball", sphere(0.1), velocity=(3, 0, G))
    expect = [near("ball", "max z", G / 2, G * DT), near("ball", "x", 6), near("ball", "vz", -G)]
    return scene("Nothing damps a body in flight.", 2, [ball], expect)


def flat_until_rest(ground, e, mu):
    bodies = side_by_side(FLAT_SOLIDS | {"slab": box(0.5, 0.1, 0.1)}, 1.05, orientation=turn(Z, 0.4))
    expect = [
        [below(b["name"], "max spin", 0.05), near(b["name"], "moved", 1, 1e-3), near(b["name"], "x", 0, 2e-3)]
        for b in bodies
    ]
    seconds = 0.5 + sqrt(2 / G) * (1 + e) / (1 - e)
    return scene(
        "A body that lands flat stays flat through all its bounces.",
        seconds,
        [ground, *bodies],
        *expect,
        restitution=e,
        friction=mu,
    )


def skipping_box():
    crate = body("crate", box(0.4, 0.3, 0.2), (0, 0, 1.1), velocity=(2, 1, 0))
    expect = [near("crate", "vx", 2), near("crate", "vy", 1), below("crate", "max spin", 0.05)]
    return scene("A box skips flat along a smooth floor.", 3, [FLOOR, crate], expect, restitution=0.7, friction=0)


def bounce_on_resting_box(mass):
    """Only the ball is bouncy."""
    bodies = [
        FLOOR | {"material": "ice"},
        body("anvil", cube(0.4), (0, 0, 0.2), mass=mass, material="ice"),
        body("ball", sphere(0.1), (0, 0, 1.5)),
    ]
    expect = [near("ball", "z", 0.5 + 0.64, 0.04), stays("anvil", 1e-3)]
    why = "A box that rests on the floor cannot give way, so a ball bounces on it as on the floor."
    return scene(why, 1.8 * sqrt(2 / G), bodies, *expect, restitution=0.8)


def pendulum_against_wall():
    bob = body("bob", sphere(0.05), (-sin(1), 0, 1 - cos(1)))
    wall = static("wall", box(0.2, 1, 1), (0.15, 0, 0))
    expect = [near("bob", "z", 1 - cos(1), 0.02), near("bob", "max z", 1 - cos(1), 0.02), below("bob", "max x", 1e-3)]
    why = "A pendulum that bounces off a wall comes back to its height, each half period."
    return scene(
        why, 3 * 1.0701, [wall, bob], expect, restitution=1, friction=0, joints=[hinge("world", "bob", (0, 0, 1))]
    )


def dead_row():
    bodies = [body(f"b{i}", cube(0.2), (0.25 * i, 0, 0.1), velocity=(0 if i else 6, 0, 0)) for i in range(6)]
    expect = [near(f"b{i}", "vx", 1) for i in range(6)]
    return scene("Without restitution a row of boxes ends with one velocity.", 1, [FLOOR, *bodies], expect, friction=0)


def billiards():
    """Balls of 57 mm that roll on the cloth but are smooth to each other."""
    radius, speed = 0.0285, 0.5
    cue = body(
        "cue",
        sphere(radius),
        (-0.2, 0, radius),
        mass=0.17,
        velocity=(speed, 0, 0),
        angular_velocity=(0, speed / radius, 0),
    )
    red = body("red", sphere(radius), (0, 0, radius), mass=0.17)
    pairs = [
        {"materials": ["stuff", "stuff"], "friction": 0, "restitution": 1},
        {"materials": ["stuff", "ice"], "friction": 0.2, "restitution": 0},
    ]
    expect = [near("red", "vx", 5 / 7 * speed), near("cue", "vx", 2 / 7 * speed)]
    why = "A rolling cue ball gives up its speed but keeps its spin, so it follows at 2/7."
    return scene(why, 1.5, [FLOOR | {"material": "ice"}, cue, red], expect, material_pairs=pairs)


def bouncing_downhill():
    angle = radians(20)
    top = 0.1 + G * cos(angle) / 8
    expect = [near("ball", "vx", 4 * G * sin(angle)), near("ball", "z", top, 0.03)]
    why = "On a smooth slope the bounces keep their height and their period."
    return scene(
        why,
        4,
        [FLOOR, body("ball", sphere(0.1), (0, 0, top))],
        expect,
        restitution=1,
        friction=0,
        gravity=leaning_gravity(angle),
    )


def tiny_bounces():
    top = 0.01 + G * 0.19**2 / 8
    expect = [near("ball", "max z", top, 0.002), near("ball", "z", top, 0.004)]
    return scene(
        "Elastic bounces of 4 cm last too.",
        20 * 0.19,
        [FLOOR, body("ball", sphere(0.01), (0, 0, top))],
        expect,
        restitution=1,
    )


def cases():
    for name, ground in GROUNDS.items():
        yield f"flat_bounce_on_{name}", flat_bounce(ground, 0.8)
        yield f"dead_landing_on_{name}", dead_landing(ground)
    yield "flat_bounce_elastic", flat_bounce(FLOOR, 1)
    yield "flat_bounce_weak", flat_bounce(FLOOR, 0.3, dt=1 / 240)
    yield "box_keeps_bouncing", lasting_bounce(cube(0.2), 0.5, DT)
    yield "cylinder_keeps_bouncing", lasting_bounce(cylinder(0.15, 0.2), 0, DT)
    yield "ball_keeps_bouncing_in_long_steps", lasting_bounce(sphere(0.1), 0.5, 1 / 21)
    yield "ball_keeps_bouncing_in_short_steps", lasting_bounce(sphere(0.1), 0, 1 / 333)
    yield "lively_bounces_settle", settling(0.9, DT)
    yield "bounces_settle_in_long_steps", settling(0.6, 1 / 15)
    yield "bouncy_stack", bouncy_stack()
    solids = {
        "spheres": sphere(0.1),
        "boxes": cube(0.2),
        "hulls": hull_box(0.2, 0.3, 0.25),
        "cylinders": cylinder(0.1, 0.3),
        "capsules": capsule(0.1, 0.3),
    }
    for name, shape in solids.items():
        yield f"{name}_meet_and_stop", head_on(shape, 1, 0, 150)
        yield f"{name}_meet_and_part", head_on(shape, 3, 0.5, 80)
    yield "heavy_meets_light", head_on(sphere(0.1), 1000, 1, 5)
    yield "slow_elastic_meeting", head_on(sphere(0.1), 1, 1, 0.05)
    yield "slow_glancing_blow", glancing(1.534)
    yield "glancing_blow", glancing(3)
    yield "fast_glancing_blow", glancing(40)
    yield "cradle_two_balls", cradle(sphere(0.1), 2)
    yield "cradle_of_boxes", cradle(cube(0.2), 1)
    yield "hanging_cradle", hanging_cradle()
    yield "between_walls", between_walls(7)
    yield "between_walls_twice_a_step", between_walls(130)
    yield "ball_on_ball", ball_on_ball()
    yield "struck_bar_elastic", struck_bar(1)
    yield "struck_bar_dead", struck_bar(0)
    yield "bounce_that_grips", oblique_bounce(0.8)
    yield "bounce_that_skids", oblique_bounce(0.1)
    yield "ballistic_pendulum", ballistic_pendulum()
    yield "throw", throw()
    for name in ("plane", "box", "mesh"):
        yield f"flat_until_rest_on_{name}", flat_until_rest(GROUNDS[name], 0.6, 0.5)
    yield "flat_until_rest_after_many_bounces", flat_until_rest(FLOOR, 0.85, 0.5)
    yield "flat_until_rest_on_ice", flat_until_rest(FLOOR, 0.8, 0)
    yield "skipping_box", skipping_box()
    yield "bounce_on_heavy_resting_box", bounce_on_resting_box(1000)
    yield "bounce_on_light_resting_box", bounce_on_resting_box(1)
    yield "pendulum_against_wall", pendulum_against_wall()
    yield "dead_row", dead_row()
    yield "billiards", billiards()
    yield "bouncing_downhill", bouncing_downhill()
    yield "tiny_bounces", tiny_bounces()
