"""What the optimizer must reach on each benchmark scene. bench/judge/judge.cpp defines the judge's figures."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from trial import Trial


@dataclass(frozen=True)
class Target:
    """A figure that must not exceed its limit."""

    label: str
    unit: str
    limit: float
    measure: Callable[[Trial], float]
    timed: bool = False


def judged(label: str, key: str, unit: str, limit: float) -> Target:
    scale = {"µm": 1e6, "mm": 1e3, "mm/s": 1e3}[unit]
    return Target(label, unit, limit, lambda trial: scale * trial.optimizer.judged[key])


def penetration(limit_um: float) -> Target:
    return judged("mean penetration", "pen_mean", "µm", limit_um)


def drift(limit_mm: float) -> Target:
    return judged("drift", "drift_max", "mm", limit_mm)


def lost_bodies(trial: Trial) -> float:
    figures = trial.optimizer.judged
    return float(figures["escaped"] + figures["non_finite"] if figures["complete"] else figures["bodies"])


def share_of_baseline(trial: Trial) -> float:
    return float(100 * trial.optimizer.judged["pen_mean"] / trial.baseline.judged["pen_mean"])


def slide_error(trial: Trial) -> float:
    """How far the box ends from where g (sin a - mu cos a), straight down the slope, would take it."""
    w, x, y, z = trial.body("floor")["orientation"]
    normal = (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y))
    sin, cos = math.hypot(*normal[:2]), normal[2]
    downhill = (normal[0] * cos / sin, normal[1] * cos / sin, -sin)
    acceleration = -trial.scene["gravity"][2] * (sin - trial.scene["materials"]["stuff"]["friction"] * cos)
    distance: float = acceleration * trial.scene["duration"] ** 2 / 2
    expected = [start + distance * d for start, d in zip(trial.body("box")["position"], downhill, strict=True)]
    return 100 * math.dist([trial.optimizer.column("box", axis)[-1] for axis in "xyz"], expected) / distance


def cradle_error(trial: Trial) -> float:
    speed: float = trial.body("ball0")["velocity"][0]
    return 100 * abs(trial.optimizer.column("ball5", "vx")[-1] / speed - 1)


def bounce_error(trial: Trial) -> float:
    """Of the worst bounce. A ball that has stopped bouncing has lost all its height."""
    radius: float = trial.body("ball")["shape"]["radius"]
    heights = [z - radius for z in trial.optimizer.column("ball", "z")]
    peaks = [b for a, b, c in zip(heights, heights[1:], heights[2:], strict=False) if a < b >= c]
    peaks.append(max(heights[3 * len(heights) // 4 :]))
    return 100 * max(abs(peak / heights[0] - 1) for peak in peaks)


def energy_change(trial: Trial) -> float:
    figures = trial.optimizer.judged
    return float(100 * abs(figures["energy_last"] / figures["energy_first"] - 1))


def step_ms(trial: Trial) -> float:
    return float(trial.optimizer.printed["cpu_ms_per_step"])


def time_against_jolt(trial: Trial) -> float:
    return step_ms(trial) / float(trial.jolt.printed["cpu_ms_per_step"])


def slow_step_against_jolt(trial: Trial) -> float:
    return float(trial.optimizer.printed["step_ms"]["p99"] / trial.jolt.printed["cpu_ms_per_step"])


def against_jolt(limit: float) -> Target:
    return Target("step time over Jolt's", "", limit, time_against_jolt, timed=True)


def simd_against_scalar(trial: Trial) -> float:
    times = trial.sweep_ms()
    return times[-1] / times[0]


NONE_LOST = Target("bodies escaped or blown up", "", 0, lost_bodies)
HOVERING = judged("hovering", "clearance_tail", "µm", 10)
QUICK = Target("step time", "ms", 1, step_ms, timed=True)
HALF_OF_JOLT = against_jolt(0.5)
SIMD_PAYS = Target("SIMD sweep time over scalar", "", 1 / 3, simd_against_scalar, timed=True)

STANDS = [penetration(5), HOVERING, drift(10)]
SETTLES = [
    penetration(20),
    Target("penetration over the baseline's", "%", 29, share_of_baseline),
    judged("speed at the end", "speed_tail_rms", "mm/s", 1),
    HOVERING,
]

# Besides these, every scene must meet NONE_LOST.
TARGETS: dict[str, list[Target]] = {
    "column": [*STANDS, QUICK],
    "heavy_100": [*STANDS, QUICK],
    "heavy_on_light": [*STANDS, QUICK],
    "card_house": [*STANDS, QUICK],
    "pyramid_210": [*STANDS, HALF_OF_JOLT, SIMD_PAYS],
    "spheres_1k": [*SETTLES, HALF_OF_JOLT, SIMD_PAYS],
    "capsules_1k": [*SETTLES, HALF_OF_JOLT, SIMD_PAYS],
    "boxes_2k": [*SETTLES, HALF_OF_JOLT, SIMD_PAYS],
    "spheres_10k": [penetration(50), HALF_OF_JOLT],
    "pyramid_hit": [
        penetration(50),
        against_jolt(1.5),
        Target("99th-percentile step over Jolt's mean", "", 5, slow_step_against_jolt, timed=True),
    ],
    "pyramid_5050": [penetration(100), drift(10), against_jolt(1)],
    "incline_stick": [drift(0.1), QUICK],
    "incline_slide": [Target("error against the closed form", "%", 1, slide_error), QUICK],
    "cradle": [Target("error in the last ball's speed", "%", 1, cradle_error), QUICK],
    "bounce": [Target("error in height", "%", 1, bounce_error), QUICK],
    "chain": [
        judged("joint gap", "joint_gap_max", "mm", 0.5),
        Target("change in energy", "%", 3, energy_change),
        QUICK,
    ],
}
