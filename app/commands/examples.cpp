#include "app/commands/examples.h"

#include <fmt/format.h>

#include <array>

namespace jostle::app {
namespace {

struct Example {
    std::string_view command, line, purpose;
    bool featured = false;  ///< It is in the program's own help too.
};

/// A test runs them all, in this order and in one folder.
constexpr auto kExamples = std::to_array<Example>({
    {"view", "jostle", "Both solvers on a tower that only one of them holds up", true},
    {"view", "jostle arm", "Pick and place; a JSON, URDF or MJCF file opens the same way", true},
    {"view", "jostle pyramid --compare --overlay contacts,forces", "Side by side, with every contact's force"},
    {"view", "jostle crowd --at 1 --screenshot crowd.png", "A picture of the window, with no display"},
    {"scenes", "jostle scenes", "Each one's name, category and description", true},
    {"schema", "jostle schema > scene.schema.json", R"(For a scene that begins with "$schema": "scene.schema.json")"},
    {"info", "jostle info arm", "Its bodies, joints, degrees of freedom and mass"},
    {"run", "jostle run pyramid --seconds 2", "Penetration, energy drift and step time, as JSON", true},
    {"run", "jostle run rolling --trajectory rolling.csv --every 10", "Every tenth step's poses and velocities"},
    {"run", "jostle run heavy_on_light --solver baseline --record sinks.jrec", "A recording, for `jostle replay`"},
    {"run", "jostle run card_house --seconds 0.5 --fclib cards.hdf5",
     "The last step's contact problem, for `jostle solve`"},
    {"check", "jostle check thin_wall", "Exits with 0: the fast ball does not pass through the wall"},
    {"check", "jostle check heavy_landing --set substeps=2",
     "The same question of another scene, with a parameter changed"},
    {"compare", "jostle compare arm", "Both solvers' metrics", true},
    {"compare", "jostle compare column --iterations 50 --seconds 2", "Do more sweeps save the baseline?"},
    {"replay", "jostle replay sinks.jrec --at 0.5", "Opens a file from `jostle run --record`, half a second in"},
    {"replay", "jostle replay sinks.jrec --verify", "Simulates it again, and compares every frame"},
    {"train", "jostle train --cases 800 --out small.json", "The quickest training; --trained-model small.json uses it"},
    {"train", "jostle train --measurements drops.csv --out mine.json", "Fits restitution to your own drop tests"},
    {"solve", "jostle solve cards.hdf5 --out solved.hdf5",
     "A file from `jostle run --fclib`, or from the FCLIB collection"},
    {"solve", "jostle solve cards.hdf5 --method admm --tolerance 1e-4 --curve", "One method, and how its error fell"},
    {"suite", "jostle suite --quick --report suite.html", "A short subset, as a page with charts"},
    {"suite", "jostle suite --list", "The scenarios, which also open as scenes"},
    {"sweep", "jostle sweep column --vary sweeps=5,20 --seeds 0-2", "Six runs, into jostle-sweep.html"},
    {"sweep", "jostle sweep chain --vary substeps=1,4 --report s.html --shard 1/2",
     "Half of a sweep, into s.shard-1-of-2.jsonl"},
    {"sweep", "jostle sweep chain --vary substeps=1,4 --report s.html --shard 2/2",
     "The other half, perhaps on another machine"},
    {"merge", "jostle merge s.shard-*.jsonl --report s.html", "One report from all the shards of a sweep or a suite"},
});

}  // namespace

std::string examplesOf(std::string_view command) {
    std::string text = "EXAMPLES:";
    for (const Example& example : kExamples) {
        if (command.empty() ? example.featured : example.command == command) {
            text += fmt::format("\n  {}\n      {}", example.line, example.purpose);
        }
    }
    return text;
}

}  // namespace jostle::app
