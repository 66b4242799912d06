"""Drives the Learning tab. Usage: window_learning_test.py PROGRAM [unittest arguments]"""

import json
from pathlib import Path

from window_driver import WindowCase, main

SHIPPED = json.loads((Path(__file__).resolve().parents[2] / "assets/model.json").read_text())
TRAINED = list(SHIPPED["prior"].values())


def prior(state):
    return state["worlds"][0]["prior"]


def steel_on_steel(model):
    return next(p for p in model["restitution"]["pairs"] if p["materials"] == ["steel", "steel"])["weights"][0]


class LearningTest(WindowCase):
    def first_scene(self):
        return ["materials"]

    def test_corrupt_teach_save_reset_and_load(self):
        self.click(self.place("tab Learning"))
        self.click(self.place("prior analytic"))
        self.until("the guess is analytic", lambda s: s["worlds"][0]["params"]["prior"] == 2)
        self.click(self.place("learning Corrupt"))
        corrupted = self.until("the weights change", lambda s: prior(s) != TRAINED)
        self.click(self.place("teach bounce"))  # From 1 m to 0.5 m, where the law gives 0.8 m.
        self.until("it has had time to learn", lambda s: s["steps"] > corrupted["steps"] + 60)

        file = self.folder / "mine.json"
        self.click(self.place("learning Save…"))
        self.until("the dialog takes keys", lambda s: s["typing"] and "save name" in s["anchors"])
        self.type_in(str(file))
        self.until("the file is there", lambda s: file.exists() and not s["paused"])
        saved = json.loads(file.read_text())
        self.assertEqual(list(saved["prior"].values()), prior(corrupted))
        self.assertLess(steel_on_steel(saved), steel_on_steel(SHIPPED) - 0.05)

        self.click(self.place("learning Reset"))
        self.until("the weights are as trained", lambda s: prior(s) == TRAINED)
        self.click(self.place("learning Load…"))
        self.type_in(str(file))
        self.until("the weights are as saved", lambda s: prior(s) == prior(corrupted))


if __name__ == "__main__":
    main()
