"""Drives the exact solver's parts of the window. Usage: window_exact_test.py PROGRAM [unittest arguments]"""

from window_driver import WindowCase, main


def checked(state):
    return state["check"] is not None and not state["check"]["running"]


class ExactTest(WindowCase):
    def first_scene(self):
        return ["heavy_100", "--solver", "baseline", "--at", "0.1", "--seconds", "0.1"]

    def test_check_fork_export_and_open(self):
        self.click(self.place("tab Inspect"))
        self.click(self.place("check frame"))
        state = self.until("the frame is checked", checked)
        self.assertEqual(state["check"]["step"], state["steps"])
        self.assertGreater(state["check"]["largest"][0], 1e-3)

        self.click(self.place("tab Fork"))
        self.click(self.place("fork exact"))
        self.until("B is exact", lambda s: s["worlds"][-1]["solver"] == "exact")
        later = state["steps"] + 1
        state = self.press("period", "both are checked", lambda s: checked(s) and s["check"]["step"] == later)
        self.assertLess(state["check"]["largest"][1], 1e-6)
        self.press("h", "the check ends", lambda s: s["check"] is None)
        self.click(self.place("exact"))
        self.until("exact runs alone", lambda s: [world["solver"] for world in s["worlds"]] == ["exact"])

        file = self.folder / "frame.hdf5"
        self.click(self.place("save"))
        self.click(self.place("save Problem"))
        self.until("the dialog takes keys", lambda s: s["typing"] and "save name" in s["anchors"])
        self.type_in(str(file))
        self.until("the file is there", lambda s: s["notice_title"] == "The problem is saved")

        self.drop(file)
        state = self.until("each method has run", lambda s: s["problem"] and len(s["problem"]["errors"]) == 5)
        self.assertLessEqual(state["problem"]["errors"][0], 1e-8)
        self.click(self.place("against Time"))
        self.click(self.place("close problem"))
        self.until("the dialog closes", lambda s: s["problem"] is None)

        file.write_bytes(file.read_bytes()[:2000])
        self.drop(file)
        self.until("it says what is wrong", lambda s: s["problem"] and "frame.hdf5" in s["problem"]["failure"])
        self.press("Escape", "the scene is still there", lambda s: s["problem"] is None and s["scene"] == "heavy_100")


if __name__ == "__main__":
    main()
