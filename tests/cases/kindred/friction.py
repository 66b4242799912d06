"""Sticking, sliding, gripping and rolling."""

from math import atan, cos, radians, sin, tan

from parts import (
    ALONG_X,
    ALONG_Y,
    DT,
    FLAT_SOLIDS,
    FLOOR,
    GROUNDS,
    ROLLERS,
    G,
    X,
    Y,
    Z,
    below,
    body,
    box,
    capsule,
    compound,
    cube,
    cylinder,
    hull_box,
    joint,
    leaning_gravity,
    motor,
    near,
    rollers,
    scene,
    side_by_side,
    slider,
    sphere,
    static,
    stays,
    turn,
)


def slope(ground, share, mu=0.5, dt=DT):
    angle, heading, seconds = atan(share * mu), radians(35), 2
    speed = G * (sin(angle) - mu * cos(angle)) * seconds
    expect = [
        stays(name, 1e-4)
        if share < 1
        else [near(name, "vx", speed * cos(heading)), near(name, "vy", speed * sin(heading))]
        for name in FLAT_SOLIDS
    ]
    why = "A body stays while tan a < mu, and beyond that gains g (sin a - mu cos a) straight downhill."
    bodies = [ground, *side_by_side(FLAT_SOLIDS, 0.05)]
    return scene(why, seconds, bodies, *expect, friction=mu, gravity=leaning_gravity(angle, heading), dt=dt)


def slide_to_rest(ground):
    heading, speed, mu = radians(-160), 4, 0.3
    velocity = (speed * cos(heading), speed * sin(heading), 0)
    reach = speed**2 / (2 * mu * G)
    expect = [
        [
            near(name, "moved", reach, speed * DT),
            near(name, "x", reach * cos(heading), speed * DT),
            below(name, "speed", 1e-3),
        ]
        for name in FLAT_SOLIDS
    ]
    bodies = [ground, *side_by_side(FLAT_SOLIDS, 0.05, velocity=velocity)]
    return scene("Friction stops a body after v^2 / (2 mu g), on its heading.", 2, bodies, *expect, friction=mu)


def jaws(carrier, force, mass):
    """They close along x on something 4 cm wide at the origin. The left one is fixed."""
    pad = box(0.02, 0.2, 2)
    bodies = [body("left", pad, (-0.03, 0, 0), mass=mass), body("right", pad, (0.03, 0, 0), mass=mass)]
    return bodies, [joint("fixed", carrier, "left"), slider(carrier, "right", X, motor=motor("force", -force))]


GRIPPED = {
    "box": body("object", cube(0.04)),
    "hull": body("object", hull_box(0.04, 0.06, 0.05)),
    "sphere": body("object", sphere(0.02)),
    "capsule": body("object", capsule(0.02, 0.08), orientation=ALONG_Y),
    "can": body("object", cylinder(0.02, 0.1)),
    "disc": body("object", cylinder(0.05, 0.04), orientation=ALONG_X),
}


def grip(gripped, share, jaw_mass=0.2):
    mu, seconds = 0.6, 3 if share > 1 else 1
    bodies, joints = jaws("world", share * G / (2 * mu), jaw_mass)
    # The fall is a small difference of two forces. Each is to be right to a thousandth of the weight.
    falls = near("object", "vz", -G * (1 - share) * seconds, G * seconds / 1000)
    expect = stays("object", 1e-4) if share > 1 else falls
    why = "Two pads hold 1 kg if 2 mu N exceeds its weight. Otherwise it gains g - 2 mu N / m."
    return scene(why, seconds, [*bodies, gripped], expect, friction=mu, joints=joints)


def grip_and_lift():
    bodies, joints = jaws("wrist", 40, 0.2)
    joints.append(slider("world", "wrist", Z, motor=motor("position", 0.5, max_speed=0.5, max_effort=40)))
    bodies += [body("wrist", cube(0.1), (0, 0, 1.2), mass=0.5), GRIPPED["box"]]
    why = "The wrist can give 1.2 g upwards, and the grip can carry 4 g, so the object comes along."
    return scene(why, 3, bodies, near("object", "z", 0.5, 1e-3), below("object", "speed", 1e-4), joints=joints)


def roll_downhill(ground, mu):
    angle, seconds = radians(20), 1.5
    expect = []
    for name, (_, k) in ROLLERS.items():
        grip_force = min(mu * G * cos(angle), G * sin(angle) * k / (1 + k))
        expect += [
            near(name, "vx", (G * sin(angle) - grip_force) * seconds),
            near(name, "wy", grip_force * seconds / (k * 0.1)),
            near(name, "max z", 0.1, 5e-4),
            near(name, "min z", 0.1, 5e-4),
        ]
    why = "A round body gains g sin a / (1 + k), or skids if friction cannot give that much torque."
    return scene(why, seconds, [ground, *rollers()], expect, friction=mu, gravity=leaning_gravity(angle))


def backspin():
    speed, spin = 1, -60
    expect = [near(name, "vx", (speed + k * 0.1 * spin) / (1 + k)) for name, (_, k) in ROLLERS.items()]
    bodies = [FLOOR, *rollers(velocity=(speed, 0, 0), angular_velocity=(0, spin, 0))]
    return scene(
        "Angular momentum about the contact point is conserved, so backspin brings it back.", 2, bodies, expect
    )


def block_on_plank(mass):
    plank = body("plank", box(3, 0.5, 0.05), (0, 0, 0.025))
    block = body("block", box(0.2, 0.2, 0.1), (-1, 0, 0.1), mass=mass, velocity=(2, 0, 0))
    common = 2 * mass / (mass + 1)
    why = "On a frictionless floor, a block and the plank that it slides on end with one velocity."
    return scene(
        why,
        1,
        [FLOOR | {"material": "ice"}, plank, block],
        near("block", "vx", common),
        near("plank", "vx", common),
    )


def ladder(share):
    lean, radius, length = radians(35), 0.02, 2
    run, rise = length * sin(lean), length * cos(lean)
    mu = share * run / 2 / (rise + radius)
    wall = static("wall", box(0.2, 2, 3), (-0.1, 0, 1.5), material="ice")
    rail = body("ladder", capsule(radius, length), (radius + run / 2, 0, radius + rise / 2), orientation=turn(Y, -lean))
    expect = stays("ladder") if share > 1 else [below("ladder", "z", 0.1)]
    rungs = compound(*((capsule(radius, length), (0, y, 0)) for y in (-0.2, 0.2)))
    why = "A ladder on a frictionless wall stands if the floor's friction exceeds half its run over its rise."
    return scene(why, 4, [FLOOR, wall, rail | {"shape": rungs}], expect, friction=mu)


def tipping(shape, share, heading):
    expect = stays("post") if share < 1 else [below("post", "min z", 0.11)]
    why = "A post on a slope topples once its weight points beyond the edge of its foot."
    gravity = leaning_gravity(atan(share * 0.1 / 0.3), heading)
    return scene(why, 3, [FLOOR, body("post", shape, (0, 0, 0.3))], expect, friction=1, gravity=gravity)


def wedge(share):
    """A pin lies in a V whose walls lean by 10 degrees, and gravity pulls it along the groove."""
    lean, mu = radians(10), 0.1
    angle = atan(share * mu / sin(lean))
    walls = [
        static(
            f"wall{side}",
            box(8, 0.1, 1),
            (0, side * 0.15 * cos(lean), -0.15 * sin(lean)),
            orientation=turn(X, -side * lean),
        )
        for side in (-1, 1)
    ]
    # At rest, friction across the groove could wedge it. So it starts to slide.
    pin = body("pin", cylinder(0.1, 0.6), orientation=ALONG_X, velocity=(0.5, 0, 0))
    expect = near("pin", "vx", 0.5 + G * (sin(angle) - mu * cos(angle) / sin(lean)))
    why = "A V-groove multiplies friction by 1 / sin of its half angle."
    return scene(why, 1, [*walls, pin], expect, friction=mu, gravity=leaning_gravity(angle))


def resistance():
    arm = 0.002
    expect = [near(name, "vx", 1 - 2 * G * arm / 0.1 / (1 + k)) for name, (_, k) in ROLLERS.items()]
    top = body("top", sphere(0.1), (0, -2, 0.1), angular_velocity=(0, 0, 30))
    bodies = [FLOOR, top, *rollers(velocity=(1, 0, 0), angular_velocity=(0, 10, 0))]
    expect.append(near("top", "wz", 30 - 2 * G * arm / (0.4 * 0.1**2)))
    material = {"rolling_resistance": arm, "spinning_resistance": arm}
    return scene("Resistance is a steady torque: its arm times the normal force.", 2, bodies, expect, material=material)


def no_resistance():
    top = body("top", sphere(0.1), (0, -2, 0.1), angular_velocity=(0, 0, 30))
    bodies = [FLOOR, top, *rollers(velocity=(0.01, 0, 0), angular_velocity=(0, 0.1, 0))]
    expect = [near(name, "x", 0.1) for name in ROLLERS]
    return scene(
        "Nothing damps a slow roll, or a spin on the spot.", 10, bodies, expect, near("top", "wz", 30), stays("top")
    )


def pair_override():
    bodies = [FLOOR | {"material": "ice"}, body("block", box(0.3, 0.3, 0.1), (0, 0, 0.05), velocity=(3, 0, 0))]
    pairs = [{"materials": ["stuff", "ice"], "friction": 0.2}]
    why = "A material pair's friction replaces the mixed one, which would be 0."
    return scene(why, 1, bodies, near("block", "vx", 3 - 0.2 * G), material_pairs=pairs)


def pinch(gripped, share):
    """Gravity presses a jaw sideways, so the scene needs no motor."""
    jaw_mass, mass, seconds = 1.5, 0.05, 5 if share > 1 else 0.5
    mu = share * mass / (2 * jaw_mass + mass)
    pad = static("pad", box(0.02, 0.2, 1), (-0.03, 0, 0))
    jaw = body("jaw", box(0.02, 0.2, 1), (0.03, 0, 0), mass=jaw_mass)
    expect = stays("object", 1e-4) if share > 1 else near("object", "vz", -G * (1 - share) * seconds, 0.01)
    why = "A pinched object holds or slips as its weight compares with the friction of both sides."
    more = {"friction": mu, "gravity": (-G, 0, -G), "joints": [slider("world", "jaw", X)]}
    return scene(why, seconds, [pad, jaw, gripped | {"mass": mass}], expect, **more)


def real_ramp(share):
    angle = atan(share * 0.6)
    tilt, normal = turn(Y, angle), (sin(angle), 0, cos(angle))
    bodies = [
        b | {"position": (0.15 * normal[0], b["position"][1], 0.15 * normal[2])}
        for b in side_by_side(FLAT_SOLIDS, 0, orientation=tilt)
    ]
    speed = 3 * G * (sin(angle) - 0.6 * cos(angle))
    expect = [stays(name, 1e-4) if share < 1 else near(name, "speed", speed) for name in FLAT_SOLIDS]
    ramp = static("ramp", box(8, 4, 0.2), orientation=tilt)
    return scene("The friction angle holds on a tilted box too.", 3, [ramp, *bodies], *expect, friction=0.6)


def stack_on_slope():
    bodies = [body(f"b{i}", box(0.6, 0.6, 0.1), (0, 0, 0.05 + 0.1 * i), mass=5**i) for i in range(4)]
    why = "A stack holds on a slope just under the friction angle, whatever its masses."
    return scene(why, 3, [FLOOR, *bodies], stays("b3", 1e-4), gravity=leaning_gravity(atan(0.49), 0.3))


def up_and_back():
    angle, mu, speed = radians(35), 0.3, 5
    up, down = G * (sin(angle) + mu * cos(angle)), G * (sin(angle) - mu * cos(angle))
    block = body("block", box(0.4, 0.4, 0.1), (0, 0, 0.05), velocity=(-speed, 0, 0))
    expect = [near("block", "min x", -(speed**2) / (2 * up), speed * DT), near("block", "vx", down * (2 - speed / up))]
    return scene(
        "Friction turns round with the slide.", 2, [FLOOR, block], expect, friction=mu, gravity=leaning_gravity(angle)
    )


def smooth_wedge():
    angle, mass = radians(30), 2
    points = [(x, y, z) for x, z in ((-2, 0), (2, 0), (-2, 4 * tan(angle))) for y in (-0.5, 0.5)]
    place = (-1 + 0.05 * sin(angle), 0, 3 * tan(angle) + 0.05 * cos(angle))
    bodies = [
        FLOOR,
        body("wedge", {"type": "hull", "points": points}, mass=mass),
        body("block", box(0.3, 0.3, 0.1), place, orientation=turn(Y, angle)),
    ]
    recoil = 0.75 * G * sin(angle) * cos(angle) / (mass + sin(angle) ** 2)
    why = "A smooth wedge recoils at m g sin a cos a / (M + m sin^2 a) from a block that slides down it."
    return scene(why, 0.75, bodies, near("wedge", "vx", -recoil), near("block", "vx", mass * recoil), friction=0)


def plank_on_rollers(mass):
    logs = [
        body(
            f"log{i}",
            cylinder(0.1, 0.6),
            (0.8 * i - 0.4, 0, 0.1),
            orientation=ALONG_Y,
            velocity=(0.5, 0, 0),
            angular_velocity=(0, 5, 0),
        )
        for i in range(3)
    ]
    plank = body("plank", box(4, 0.5, 0.1), (0, 0, 0.25), mass=mass, velocity=(1, 0, 0))
    expect = [
        near("plank", "x", 2),
        near("log0", "x", 0.6),
        near("plank", "min z", 0.25, 5e-4),
        near("plank", "max z", 0.25, 5e-4),
    ]
    return scene(
        "A plank on rollers goes twice as fast as they do, and loses nothing.", 2, [FLOOR, plank, *logs], expect
    )


def ball_on_rails():
    angle, lever = radians(10), 0.1 * 0.8
    rails = [
        static(f"rail{y}", cylinder(0.02, 6), (2, y * 0.12 * 0.6, -0.12 * 0.8), orientation=ALONG_X) for y in (-1, 1)
    ]
    speed = 2 * G * sin(angle) / (1 + 0.4 * 0.1**2 / lever**2)
    expect = [near("ball", "vx", speed), near("ball", "wy", speed / lever)]
    why = "A ball on two rails rolls on a smaller radius than its own."
    return scene(why, 2, [*rails, body("ball", sphere(0.1))], expect, gravity=leaning_gravity(angle))


def falling_pole():
    pole = body("pole", capsule(0.02, 1), (0, 0, 0.02 + 0.5 * cos(0.2)), orientation=turn(Y, 0.2))
    expect = [
        near("pole", "max x", 0, 1e-3),
        near("pole", "min x", 0, 1e-3),
        near("pole", "min z", 0.02, 1e-3),
        below("pole", "speed", 1e-3),
    ]
    return scene("On a smooth floor a pole's centre falls straight down.", 2, [FLOOR, pole], expect, friction=0)


def cases():
    for name, ground in GROUNDS.items():
        yield f"slope_holds_on_{name}", slope(ground, 0.99)
        yield f"slope_slides_on_{name}", slope(ground, 1.02)
        yield f"slide_to_rest_on_{name}", slide_to_rest(ground)
        yield f"roll_downhill_on_{name}", roll_downhill(ground, 0.5)
    yield "steep_slope_holds", slope(FLOOR, 0.98, mu=1.5)
    yield "steep_slope_slides", slope(FLOOR, 1.05, mu=1.5)
    yield "slick_slope_holds", slope(FLOOR, 0.98, mu=0.02)
    yield "slick_slope_slides", slope(FLOOR, 1.05, mu=0.02)
    yield "slope_slides_in_short_steps", slope(FLOOR, 1.02, dt=1 / 500)
    yield "slope_holds_in_long_steps", slope(FLOOR, 0.99, dt=1 / 10)
    for name, gripped in GRIPPED.items():
        yield f"grip_holds_{name}", grip(gripped, 1.03)
        yield f"grip_too_weak_for_{name}", grip(gripped, 0.95)
    yield "light_jaws_hold", grip(GRIPPED["box"], 1.03, jaw_mass=0.002)
    yield "heavy_jaws_too_weak", grip(GRIPPED["box"], 0.95, jaw_mass=200)
    yield "grip_too_weak_in_short_steps", grip(GRIPPED["capsule"], 0.967, jaw_mass=4.7) | {"dt": 1 / 240}
    yield "crushing_grip", grip(GRIPPED["capsule"], 500)
    yield "grip_and_lift", grip_and_lift()
    yield "skid_downhill", roll_downhill(FLOOR, 0.05)
    yield "backspin", backspin()
    yield "light_block_on_plank", block_on_plank(0.05)
    yield "heavy_block_on_plank", block_on_plank(50)
    yield "ladder_stands", ladder(1.03)
    yield "ladder_slips", ladder(0.95)
    for name, shape, heading in (("box", box(0.2, 0.2, 0.6), 0), ("cylinder", cylinder(0.1, 0.6), 0.7)):
        yield f"{name}_stands_on_slope", tipping(shape, 0.97, heading)
        yield f"{name}_topples_on_slope", tipping(shape, 1.03, heading)
    yield "groove_slows", wedge(0.97)
    yield "groove_speeds_up", wedge(1.1)
    yield "resistance", resistance()
    yield "no_resistance", no_resistance()
    yield "pair_override", pair_override()
    for name in ("capsule", "box", "sphere"):
        yield f"pinch_holds_{name}", pinch(GRIPPED[name], 1.05)
        yield f"pinch_too_weak_for_{name}", pinch(GRIPPED[name], 0.9)
    yield "ramp_holds", real_ramp(0.995)
    yield "ramp_slides", real_ramp(1.01)
    yield "stack_on_slope", stack_on_slope()
    yield "up_and_back", up_and_back()
    yield "smooth_wedge", smooth_wedge()
    yield "plank_on_rollers", plank_on_rollers(2)
    yield "heavy_plank_on_rollers", plank_on_rollers(1000)
    yield "ball_on_rails", ball_on_rails()
    yield "falling_pole", falling_pole()
