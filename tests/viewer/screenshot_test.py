"""Takes screenshots with no display. Usage: screenshot_test.py PROGRAM [unittest arguments]"""

import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

SKIPPED = 77
BASELINE, OPTIMIZER, FORCE = (0xF5, 0xA0, 0x32), (0x56, 0xB4, 0xF0), (0xFF, 0xDC, 0x3C)


def paeth(left, up, corner):
    return min((left, up, corner), key=lambda guess: abs(left + up - corner - guess))


def read_png(path):
    """Rows of (red, green, blue), from an 8-bit RGB file."""
    data, at, packed = path.read_bytes(), 8, b""
    width, height = struct.unpack(">II", data[16:24])
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, stride = zlib.decompress(packed), 3 * width + 1
    filters = [lambda *_: 0, lambda a, *_: a, lambda _, b, __: b, lambda a, b, _: (a + b) // 2, paeth]
    rows, above = [], [0] * (stride + 2)
    for y in range(height):
        predict, row = filters[raw[y * stride]], [0, 0, 0]
        for i, byte in enumerate(raw[y * stride + 1 : (y + 1) * stride]):
            row.append((byte + predict(row[i], above[i + 3], above[i])) % 256)
        rows.append(list(zip(row[3::3], row[4::3], row[5::3], strict=True)))
        above = row
    return rows


def count(rows, color):
    return sum(max(abs(a - b) for a, b in zip(pixel, color, strict=True)) < 30 for row in rows for pixel in row)


def line_length(rows, color):
    """In how many columns left of the sidebar its hue shows. A thin line is blended with the grey behind it."""
    columns = list(zip(*rows, strict=True))[:520]
    return sum(any((red - blue) / (color[0] - color[2]) > 0.4 for red, _, blue in column) for column in columns)


def screenshot(path, *arguments):
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    command = [PROGRAM, *arguments, "--screenshot", path]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


class ScreenshotTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "shot.png"

    def take(self, *arguments):
        result = screenshot(self.path, "--size", "801x563", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return read_png(self.path)

    def test_the_opening_view_has_both_solvers_and_filled_plots(self):
        start, later = self.take(), self.take("--at", "4")
        self.assertEqual((len(later[0]), len(later)), (801, 563))
        headers, plots = slice(80, 125), slice(403, 460)
        for color in (BASELINE, OPTIMIZER):
            self.assertGreater(count(later[headers], color), 300)
            self.assertEqual(line_length(start[plots], color), 0)
            self.assertGreater(line_length(later[plots], color), 350)  # Two plots, of 200 pixels each.

    def test_an_overlay_is_drawn_only_when_asked_for(self):
        scene, above_the_legend = ("heavy_100", "--at", "0.5"), slice(0, 330)
        self.assertEqual(count(self.take(*scene)[above_the_legend], FORCE), 0)
        self.assertGreater(count(self.take(*scene, "--overlay", "forces")[above_the_legend], FORCE), 50)

    def test_a_crowd_is_coloured_as_asked_and_a_robot_shows_either_shapes(self):
        view = slice(110, 300)
        crowd = ("crowd", "--set", "crowd.count=30", "--at", "0.5")
        pictures = [
            self.take(*crowd, *overlay)[view] for overlay in ((), ("--overlay", "speed"), ("--overlay", "compression"))
        ]
        cart = Path(__file__).with_name("cart.urdf")
        pictures += [self.take(cart)[view], self.take(cart, "--overlay", "collision")[view]]
        for first, second in ((0, 1), (1, 2), (3, 4)):
            rows = zip(pictures[first], pictures[second], strict=True)
            self.assertGreater(
                sum(a != b for one, other in rows for a, b in zip(one[:500], other[:500], strict=True)), 300
            )

    def test_a_file_that_cannot_be_written_is_named(self):
        result = screenshot(self.path / "shot.png", "bounce", "--size", "64x64")
        self.assertEqual(result.returncode, 2)
        self.assertIn(str(self.path), result.stderr)


if __name__ == "__main__":
    PROGRAM = sys.argv.pop(1)
    trial = screenshot(os.devnull, "bounce", "--size", "64x64")
    if "cannot draw off screen" in trial.stderr:
        print("Skipped:", trial.stderr)
        sys.exit(SKIPPED)
    unittest.main()
