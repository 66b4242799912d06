"""Follows docs/grasp.md in the real window. Usage: window_grasp_test.py PROGRAM [unittest arguments]"""

from window_driver import WindowCase, main

INSPECT, EVENTS = 8, 9


def hanging(world):
    """How far the bottle's centre is below the finger's."""
    return world["bodies"]["left_finger"]["position"][2] - world["bodies"]["bottle"]["position"][2]


class GraspTest(WindowCase):
    def first_scene(self):
        return ["weak_grip"]

    def until_it_stops_at_the_slip(self):
        self.press("space", "it pauses", lambda s: s["paused"])
        self.click(self.place("tab Events"))
        self.click(self.place("pause on slip_onset"))
        self.press("r", "it restarts", lambda s: s["run"] == 2)
        self.xdo("key", "space")
        return self.until("the slip pauses it", lambda s: "run on" in s["anchors"] and s["at_rest"])

    def test_the_walk_through(self):
        state = self.until_it_stops_at_the_slip()
        world = state["worlds"][0]
        bottle, held = world["bodies"]["bottle"]["index"], hanging(world)
        slip = {"kind": "slip_onset", "step": state["steps"], "body": bottle, "cause": "weak_grip"}
        self.assertEqual((world["events"], state["selection"], state["tab"]), ([slip], bottle, EVENTS))
        self.assertAlmostEqual(state["time"], 2.62, places=2)

        self.click(self.place("event Contact"))
        state = self.until("the contact shows", lambda s: s["tab"] == INSPECT and "verdict A" in s["anchors"])
        self.assertIn(bottle, state["selection"][:2])
        self.press("j", "the joints are hidden", lambda s: "joints" not in s["overlays_on"])
        self.press("o", "the cones show", lambda s: "cones" in s["overlays_on"])
        self.press("x", "the rest is seen through", lambda s: "xray" in s["overlays_on"])
        self.press("comma", "it is a frame earlier", lambda s: s["steps"] == slip["step"] - 1)

        self.click(self.place("tab Events"))
        self.click(self.place("remedy 0"))
        state = self.until("A slips again", lambda s: s["fork"] and "run on" in s["anchors"] and s["at_rest"])
        self.assertLess(state["fork"]["step"], slip["step"])
        self.click(self.place("run on"))
        state = self.until("the hoist is over", lambda s: s["time"] > 3.6 and "event averted" in s["anchors"])
        first, second = state["worlds"]
        self.assertGreater(hanging(first) - held, 0.02)
        self.assertAlmostEqual(hanging(second), held, delta=0.001)
        self.assertEqual(second["events"], [])

    def test_marks_rows_and_keys_lead_to_the_event(self):
        step = self.until("it has slipped", lambda s: s["time"] > 3)["worlds"][0]["events"][0]["step"]
        mark = f"event mark A{step}"

        def is_open(state):
            return state["steps"] == step and state["event"] == [0, step, 0] and state["tab"] == EVENTS

        def leave(key):
            self.click(self.place("all events"))
            self.press(key, "it is elsewhere", lambda s: s["steps"] != step and not s["event"] and s["at_rest"])

        self.press("space", "it pauses", lambda s: s["at_rest"])
        self.click(self.place(mark))
        self.until("the mark opens it", is_open)
        leave("Home")
        self.press("n", "N opens it", is_open)
        leave("End")
        self.press("shift+n", "Shift+N opens it", is_open)
        leave("Home")
        self.click(self.place("show slip_onset"))
        self.until("it is hidden", lambda s: not {mark, "event 0"} & s["anchors"].keys())
        self.click(self.place("only slip_onset"))
        self.click(self.place("event 0"))
        self.until("its row opens it", is_open)


class GripForceTest(WindowCase):
    def first_scene(self):
        return ["arm"]

    def test_a_grip_turned_down_slips_and_is_explained(self):
        self.type_value("grip force", 6)
        state = self.until("something slips", lambda s: s["worlds"][0]["events"])
        world = state["worlds"][0]
        self.assertEqual(world["changes"][0]["text"], "grip force 6 N")
        self.assertEqual(world["events"][0]["cause"], "weak_grip")


if __name__ == "__main__":
    main()
