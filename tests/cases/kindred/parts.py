"""The words in which the scenes are written."""

from itertools import product
from math import cos, hypot, pi, sin

G = 9.81
DT = 1 / 60
ORIGIN = NO_GRAVITY = (0, 0, 0)
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def turn(axis, angle):
    return [cos(angle / 2), *(sin(angle / 2) * a / hypot(*axis) for a in axis)]


ALONG_X, ALONG_Y = turn(Y, pi / 2), turn(X, pi / 2)


def leaning_gravity(angle, heading=0):
    """Makes level ground a slope that falls towards the heading."""
    return G * sin(angle) * cos(heading), G * sin(angle) * sin(heading), -G * cos(angle)


def sphere(radius):
    return {"type": "sphere", "radius": radius}


def box(x, y, z):
    return {"type": "box", "size": [x, y, z]}


def cube(edge):
    return box(edge, edge, edge)


def capsule(radius, length):
    return {"type": "capsule", "radius": radius, "length": length}


def cylinder(radius, length):
    return {"type": "cylinder", "radius": radius, "length": length}


def hull_box(x, y, z, center=(0, 0, 0)):
    sides = [(c - size / 2, c + size / 2) for c, size in zip(center, (x, y, z), strict=True)]
    return {"type": "hull", "points": list(product(*sides))}


def prism(sides, radius, length):
    angles = [2 * pi * i / sides for i in range(sides)]
    points = [(radius * cos(a), radius * sin(a), z) for a in angles for z in (-length / 2, length / 2)]
    return {"type": "hull", "points": points}


def compound(*parts):
    """Each part is a shape and its position."""
    return {"type": "compound", "parts": [{"shape": shape, "position": position} for shape, position in parts]}


def grid(size, cells, height):
    """Rows of points over a square about the origin."""
    places = [size * (i / cells - 0.5) for i in range(cells + 1)]
    return [[(x, y, height(x, y)) for x in places] for y in places]


def height_field(size, cells, height=lambda x, y: 0):
    heights = [[point[2] for point in row] for row in grid(size, cells, height)]
    return {"type": "height_field", "size": [size, size], "heights": heights}


def mesh(size, cells, height=lambda x, y: 0):
    n = cells + 1
    corners = [row * n + column for row in range(cells) for column in range(cells)]
    triangles = [t for i in corners for t in ((i, i + 1, i + n + 1), (i, i + n + 1, i + n))]
    return {"type": "mesh", "vertices": [p for row in grid(size, cells, height) for p in row], "triangles": triangles}


def body(name, shape, position=(0, 0, 0), **more):
    return {"name": name, "shape": shape, "position": position, "material": "stuff"} | more


def static(name, shape, position=(0, 0, 0), **more):
    return body(name, shape, position, static=True, **more)


FLOOR = static("floor", {"type": "plane"})

# Level ground at z = 0, at least 12 m across.
GROUNDS = {
    "plane": FLOOR,
    "box": static("floor", box(12, 12, 0.2), (0, 0, -0.1)),
    "mesh": static("floor", mesh(12, 16)),
    "height_field": static("floor", height_field(12, 16)),
}

# Solids that lie flat with their origins 0.05 m up.
FLAT_SOLIDS = {
    "box": box(0.3, 0.25, 0.1),
    "hull": prism(6, 0.16, 0.1),
    "cylinder": cylinder(0.15, 0.1),
    "compound": compound(
        (box(0.3, 0.2, 0.04), (0, 0, 0.03)), *((box(0.04, 0.2, 0.06), (x, 0, -0.02)) for x in (-0.13, 0.13))
    ),
}

# Solids of radius 0.1 m that roll along x, each with its moment about the axle over m r^2.
ROLLERS = {
    "sphere": (sphere(0.1), 2 / 5),
    "cylinder": (cylinder(0.1, 0.15), 1 / 2),
    "capsule": (capsule(0.1, 0.2), (2 * 1 / 2 + 4 / 3 * 2 / 5) / (2 + 4 / 3)),
}


def side_by_side(shapes, z, **more):
    """A body for each of the named shapes, 0.7 m apart in y."""
    return [body(name, shape, (0, 0.7 * i - 1, z), **more) for i, (name, shape) in enumerate(shapes.items())]


def rollers(z=0.1, **more):
    return side_by_side({name: shape for name, (shape, _) in ROLLERS.items()}, z, orientation=ALONG_Y, **more)


def joint(kind, a, b, **more):
    return {"type": kind, "bodies": [a, b]} | more


def hinge(a, b, anchor, axis=Y, **more):
    return joint("hinge", a, b, anchor=anchor, axis=axis, **more)


def slider(a, b, axis, **more):
    return joint("slider", a, b, axis=axis, **more)


def motor(kind, target, **more):
    return {"type": kind, "target": target} | more


def between(name, quantity, low, high):
    """`quantity` is a field, which counts at the end, or "max FIELD" or "min FIELD"."""
    *at, field = quantity.split()
    return {"body": name, "field": field, "at": at[0] if at else "end", "low": low, "high": high}


def near(name, quantity, value, tolerance=None):
    tolerance = tolerance or abs(value) / 100
    return between(name, quantity, value - tolerance, value + tolerance)


def below(name, quantity, high):
    return between(name, quantity, -1e9, high)


def above(name, quantity, low):
    return between(name, quantity, low, 1e9)


def stays(name, distance=5e-4):
    """It goes no farther than this, and ends too slow to do so in a second."""
    return [below(name, "max moved", distance), below(name, "speed", distance)]


def scene(why, duration, bodies, *expect, friction=0.5, restitution=0, material=None, **more):
    """Each of `expect` is an expectation or a list of them. Bodies are of one material, unless they are "ice"."""
    flat = [e for entry in expect for e in (entry if isinstance(entry, list) else [entry])]
    stuff = {"friction": friction, "restitution": restitution} | (material or {})
    return {
        "version": 1,
        "description": why,
        "duration": duration,
        "materials": {"stuff": stuff, "ice": {"friction": 0}},
        "bodies": bodies,
        "expect": flat,
    } | more
