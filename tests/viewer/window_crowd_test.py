"""Drives the crowd in the real window. Usage: window_crowd_test.py PROGRAM [unittest arguments]"""

from window_driver import WindowCase, main

CRUSH = 3


def crowds(state, field):
    return [world["crowd"][field] for world in state["worlds"]]


class CrowdTest(WindowCase):
    def first_scene(self):
        return ["crowd", "--compare", "--set", "crowd.count=20"]

    def test_settings_reach_both_solvers_and_outlast_a_new_layout(self):
        for plot in ("Flow", "Density", "Highest compression"):
            self.place(f"plot {plot}")
        self.type_value("crowd speed", 0.5)
        state = self.until("both slow down", lambda s: crowds(s, "speed") == [0.5, 0.5])
        self.assertEqual(state["run"], 1)

        self.drag((500, 300), (560, 300))
        yaw = self.until("it orbits", lambda s: s["camera"]["yaw"] < state["camera"]["yaw"] - 0.3)["camera"]["yaw"]
        self.type_value("crowd count", 24)
        state = self.until("there are more", lambda s: crowds(s, "people") == [24, 24])
        self.assertEqual((state["camera"]["yaw"], crowds(state, "speed")), (yaw, [0.5, 0.5]))

        self.click(self.place("layout Crush"))
        state = self.until("they are laid out afresh", lambda s: crowds(s, "layout") == [CRUSH, CRUSH])
        self.assertEqual((crowds(state, "people"), crowds(state, "speed")), ([24, 24], [0.5, 0.5]))
        self.assertNotEqual(state["camera"]["yaw"], yaw)

    def test_a_drag_of_the_count_restarts_once(self):
        self.move(self.place("crowd count", 0.2))
        self.xdo("mousedown", 1)
        for across in (0.25, 0.3, 0.4):
            steps = self.until("it runs", bool)["steps"]
            self.move(self.place("crowd count", across))
            self.until("it runs on", lambda s, steps=steps: s["steps"] > steps + 5)
        self.xdo("mouseup", 1)
        self.assertEqual(self.until("there are more", lambda s: crowds(s, "people")[0] > 30)["run"], 2)

    def test_a_colouring_has_its_legend_and_a_person_is_picked(self):
        self.click(self.place("colour Compression"))
        self.place("crowd legend")
        world = self.press("space", "it pauses", lambda s: s["paused"])["worlds"][1]
        people = [body for body in world["bodies"].values() if body["index"] >= world["crowd"]["first"]]
        self.click(people[0]["pixel"])
        self.until("a person is selected", lambda s: s["selection"] in [person["index"] for person in people])


if __name__ == "__main__":
    main()
