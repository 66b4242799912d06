"""Drives the overlays in the real window. Usage: window_overlay_test.py PROGRAM [unittest arguments]"""

import json

from window_driver import WindowCase, main


def body(state, name, world=0):
    return state["worlds"][world]["bodies"][name]


class OverlayTest(WindowCase):
    def first_scene(self):
        """A ball behind a crate, as the camera sees them."""
        bodies = [
            {"name": "floor", "static": True, "shape": {"type": "plane"}},
            {"name": "crate", "mass": 2, "position": [0, -1, 0.5], "shape": {"type": "box", "size": [1, 1, 1]}},
            {"name": "ball", "mass": 1, "position": [0, 0.5, 0.3], "shape": {"type": "sphere", "radius": 0.3}},
        ]
        path = self.folder / "hidden.json"
        camera = {"eye": [0, -7, 1], "target": [0, 0, 0.3]}
        path.write_text(json.dumps({"version": 1, "bodies": bodies, "camera": camera}))
        return [path]

    def select(self, place, selection):
        self.click(place)
        return self.until(f"{selection} is selected", lambda s: s["selection"] == selection)

    def test_a_click_takes_what_the_section_leaves(self):
        state = self.press("space", "it pauses", lambda s: s["paused"])
        ball = body(state, "ball")["pixel"]
        self.select(ball, 1)
        self.click(self.place("tab View"))
        self.click(self.place("show section"))
        self.click(self.place("Cut across Y"))
        self.select(ball, 2)

        self.xdo("keydown", "ctrl", "click", "--repeat", 8, "--delay", 20, 5, "keyup", "ctrl")
        state_after = self.select(ball, 1)
        self.assertEqual(state_after["camera"], state["camera"])

    def test_a_ghost_is_clicked_where_it_is_and_a_seek_may_take_the_selection_away(self):
        self.press("space", "it pauses", lambda s: s["paused"])
        self.press("b", "it forks", lambda s: len(s["worlds"]) == 2)
        self.click(self.place("tab World"))
        self.type_value("gravity x", 3)
        self.xdo("key", "--repeat", 66, "--repeat-delay", 5, "period")
        self.until("B's ball has rolled out", lambda s: body(s, "ball", 1)["position"][0] > 1.1 and s["at_rest"])
        state = self.press("shift+v", "B is a ghost", lambda s: "ghost header" in s["anchors"])
        self.assertLess(abs(body(state, "ball")["position"][0]), 0.01)
        self.select(body(state, "ball", 1)["pixel"], 2)

        self.move(body(state, "crate")["pixel"])
        self.xdo("keydown", "shift", "click", 1)
        state = self.until("a ball is thrown", lambda s: s["worlds"][0]["shown"] == 4)
        self.xdo("keyup", "shift")
        self.select(body(state, "thrown ball 1")["pixel"], 3)
        for key in "caolkdxqp":
            self.xdo("key", key)
        self.until("the overlays are on", lambda s: len(s["overlays_on"]) == 11)
        self.press("Home", "the thrown ball is not there yet", lambda s: s["worlds"][0]["shown"] == 3)
        self.press("End", "it is back, and selected", lambda s: s["worlds"][0]["shown"] == 4 and s["selection"] == 3)


if __name__ == "__main__":
    main()
