"""Draws, inspects and shakes rods in the real window. Usage: window_rod_test.py PROGRAM [unittest arguments]"""

import math

from window_driver import WindowCase, main


def bodies(state):
    return state["worlds"][0]["bodies"]


class DrawingTest(WindowCase):
    def first_scene(self):
        return ["drawn_curve"]

    def draw(self, places):
        self.click(self.place("draw rod"))
        self.move(places[0])
        self.xdo("mousedown", 1)
        for place in places[1:]:
            steps = self.until("it runs", bool)["steps"]
            self.move(place)
            self.until("it runs on", lambda s, steps=steps: s["steps"] > steps + 1)
        self.xdo("mouseup", 1)
        return self.until("there is a rod", lambda s: "drawn1.tip" in bodies(s))

    def test_a_drawn_rod_ends_where_the_drag_did_and_stays_there(self):
        places = [(380 + 18 * i, 150 + 2 * i * i) for i in range(8)]
        first = self.draw(places)
        later = self.until("it runs on", lambda s: s["steps"] > first["steps"] + 20)
        tip = bodies(later)["drawn1.tip"]
        self.assertLess(math.dist(tip["pixel"], places[-1]), 3)
        self.assertLess(math.dist(tip["position"], bodies(first)["drawn1.tip"]["position"]), 1e-6)
        self.assertNotIn("stiffen rod", later["anchors"])

        self.click(places[3])
        self.until("it is selected", lambda s: s["selection"] == tip["index"])

    def test_an_unstable_one_can_be_made_stiff_enough(self):
        self.type_value("rod young", 1e6)
        self.draw([(400 + i * i // 4, 330 - 24 * i) for i in range(8)])
        self.click(self.place("stiffen rod"))
        self.until("it is stable", lambda s: "stiffen rod" not in s["anchors"])


class HairTest(WindowCase):
    def first_scene(self):
        return ["hair"]

    def test_the_head_is_shaken(self):
        # Step by step, since on a busy machine the whole swing can fall between two pictures.
        self.press("space", "it pauses", lambda s: s["paused"])
        self.click(self.place("shake"))
        start = self.until("it is shaken", lambda s: s["worlds"][0]["changes"])["steps"]
        for step in range(start + 1, start + 4):
            state = self.press("period", "it steps", lambda s, step=step: s["steps"] == step)
        self.assertGreater(abs(bodies(state)["head"]["turn"][2]), 0.05)


if __name__ == "__main__":
    main()
