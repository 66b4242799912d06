"""Draws penetration against cost as SVG, with a panel for each scene."""

import math
from dataclasses import dataclass
from html import escape

COLORS = {"jostle": "#1479c0", "Jolt": "#d97f06", "Bullet": "#1a9e8f", "MuJoCo": "#b5509c"}
COLUMNS, PANEL_WIDTH, PANEL_HEIGHT, HEAD = 3, 300, 250, 62
LEFT, RIGHT, FALLS, TOP, BOTTOM = 62, 284, 36, 56, 208  # Within a panel.
LEAST_UM = 0.1


@dataclass(frozen=True)
class Dot:
    engine: str
    variant: str
    step_ms: float
    penetration_um: float  # NaN if the stack fell, or bodies were lost.


@dataclass(frozen=True)
class Scale:
    """Logarithmic, over whole decades."""

    decades: range
    start: float
    end: float

    @staticmethod
    def covering(values: list[float], start: float, end: float) -> "Scale":
        low, high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
        return Scale(range(low, high + 1), start, end)

    def __call__(self, value: float) -> float:
        return self.start + (self.end - self.start) * (math.log10(value) - self.decades[0]) / (len(self.decades) - 1)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self(10.0**power), f"{10.0**power:,.{max(0, -power)}f}") for power in self.decades]


def text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{more}>{escape(words)}</text>'


def mark(x: float, y: float, color: str, variant: str, size: float = 4.5) -> str:
    """A disc for an engine's defaults, a ring for it tightened, and a diamond with 8 substeps too."""
    style = f'stroke="{color}" stroke-width="1.8" fill="{"white" if variant else color}"'
    if variant.endswith("x8"):
        return f'<path d="M{x:.1f} {y - 5.5:.1f}l5.5 5.5l-5.5 5.5l-5.5 -5.5z" {style}/>'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size}" {style}/>'


def panel(name: str, dots: list[Dot], y: Scale) -> list[str]:
    x = Scale.covering([dot.step_ms for dot in dots], LEFT, RIGHT)
    parts = [
        text(LEFT, 16, name, "start", ' font-size="14" font-weight="600" fill="#1a1f28"'),
        f'<rect x="{LEFT}" y="{FALLS - 10}" width="{RIGHT - LEFT}" height="20" fill="#fbeceb"/>',
        text(LEFT - 6, FALLS + 4, "fails", "end"),
        text((LEFT + RIGHT) / 2, BOTTOM + 32, "ms a step"),
        text(-(TOP + BOTTOM) / 2, 14, "µm", more=' transform="rotate(-90)"'),
    ]
    for place, label in x.ticks():
        parts += [f'<path d="M{place:.1f} {TOP}V{BOTTOM}" stroke="#e4e7ec"/>', text(place, BOTTOM + 15, label)]
    for place, label in y.ticks():
        parts += [f'<path d="M{LEFT} {place:.1f}H{RIGHT}" stroke="#e4e7ec"/>', text(LEFT - 6, place + 4, label, "end")]
    for dot in reversed(dots):
        height = FALLS if math.isnan(dot.penetration_um) else y(max(dot.penetration_um, LEAST_UM))
        parts.append(
            mark(x(dot.step_ms), height, COLORS[dot.engine], dot.variant, 6.5 if dot.engine == "jostle" else 4.5)
        )
    return parts


def legend() -> list[str]:
    entries = [(name, color, "") for name, color in COLORS.items()]
    entries += [("defaults", "#5b6575", ""), ("tightened", "#5b6575", "tight"), ("and 8 substeps", "#5b6575", "x8")]
    parts = []
    for i, (name, color, variant) in enumerate(entries):
        x = 24 + 88 * i + (60 if i >= len(COLORS) else 0)
        parts += [mark(x, 46, color, variant), text(x + 11, 50, name, "start")]
    return parts


def draw_chart(panels: dict[str, list[Dot]]) -> str:
    """All panels share the scale of penetration."""
    depths = [dot.penetration_um for dots in panels.values() for dot in dots if not math.isnan(dot.penetration_um)]
    y = Scale.covering([max(depth, LEAST_UM) for depth in depths] or [1], BOTTOM, TOP)
    width, height = COLUMNS * PANEL_WIDTH + 12, HEAD + math.ceil(len(panels) / COLUMNS) * PANEL_HEIGHT + 6
    title = "Mean penetration against processor time, on one thread. Lower left is better."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="system-ui, Arial, sans-serif" font-size="12" fill="#5b6575">',
        '<rect width="100%" height="100%" rx="8" fill="white"/>',
        text(18, 26, title, "start", ' font-size="16" font-weight="600" fill="#1a1f28"'),
        *legend(),
    ]
    for i, (name, dots) in enumerate(panels.items()):
        corner = f"{i % COLUMNS * PANEL_WIDTH} {HEAD + i // COLUMNS * PANEL_HEIGHT}"
        parts += [f'<g transform="translate({corner})">', *panel(name, dots, y), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
