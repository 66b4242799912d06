// The files in released/ were written by earlier builds. They are never written again, and must always open.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/crowd/crowd.h"
#include "engine/model/convex_hull.h"
#include "engine/model/robot.h"
#include "tests/recording/recordings.h"

using namespace jostle;
using namespace jostle::test;
using jrec::ChunkKind;

namespace {

const std::string kFolder = RELEASED_RECORDINGS "/";

using Columns = std::map<std::tuple<char, int, std::string>, std::vector<std::uint64_t>>;

/// All but those that describe the program: its build, and its lists of names.
Columns columnsOf(const std::string& path) {
    Columns columns;
    rewritten(path, [&](ChunkKind kind, int record, jrec::Table& table) {
        for (int i = 1; i < table.size(); ++i) {
            const std::string name = table.pathOf(i);
            if (name.starts_with("build") || name.starts_with("instruction_set") ||
                name.find(".names") != std::string::npos)
                continue;
            if (!table[i].values.empty()) columns[{static_cast<char>(kind), record, name}] = table[i].values;
        }
    });
    return columns;
}

}  // namespace

TEST_CASE("Version 1 plays back what was recorded") {
    Recording recording(kFolder + "1-everything.jrec");
    const Model& model = recording.scene().model;
    CHECK(recording.scene().description == "Größe: all");
    CHECK(model.bodies[bodyNamed(model, "pebble")].shape.hull().vertexCount == 30);
    CHECK(model.bodies[bodyNamed(model, "mallet")].mass == 3);
    CHECK(model.joints.back().type == JointType::SphereOnSphere);
    CHECK(model.robots.at(0)->notes.at(0).text == "a doubt");
    CHECK(recording.inputs().size() == 19);
    CHECK(recording.figures().size() == 9);

    const FrameRecord last = recording.frame(8);
    CHECK(last.params.solver == SolverKind::Baseline);
    CHECK(last.params.sweeps == 7);
    CHECK(last.model->info.back().name == "thrown");
    // It has fallen for five steps: one of 1/60 s, and four of 0.01 s.
    CHECK(std::abs(last.velocities.back().linear.z + 9 * (1.0 / 60 + 0.04)) < 1e-6);
    const ContactRecord contact = recording.frame(2).contacts.at(0);
    CHECK(contact.normal == Vec3{0, 0, 1});
    CHECK(contact.tangent1 == Vec3{1, 0, 0});
    CHECK(contact.tangent2 == Vec3{0, 1, 0});

    Recording crowd(kFolder + "1-crowd.jrec");
    CHECK(crowd.frame(2).crowd.walkers.size() == 70);
    CHECK(crowd.frame(2).model->crowd->settings.speed == 1);
}

TEST_CASE("Version 1 is read whole: written again, it has every column that it had") {
    const std::string path = kFolder + GENERATE("1-everything.jrec", "1-crowd.jrec");
    const Folder folder;
    Recording recording(path);
    RecordingWriter writer(folder / "again.jrec", recording.scene(), "cpu");
    for (std::int64_t step = 0; step < std::ssize(recording.figures()); ++step) {
        std::vector<Input> inputs;
        for (const TimedInput& timed : std::ranges::equal_range(recording.inputs(), step, {}, &TimedInput::step))
            inputs.push_back(timed.input);
        writer.add(recording.frame(step), inputs);
    }
    writer.finish();

    Columns again = columnsOf(folder / "again.jrec");
    std::string lost;
    for (const auto& [key, values] : columnsOf(path)) {
        const auto& [kind, record, name] = key;
        if (again[key] != values) lost += std::string{kind} + std::to_string(record) + " " + name + "\n";
    }
    CHECK_THAT(lost, Catch::Matchers::Equals(""));
}

TEST_CASE("A field that a file lacks takes its default, and one that this release lacks is passed over") {
    const Folder folder;
    Scene scene = crateScene();
    scene.params.sweeps = 3;
    scene.params.substeps = 2;
    const ParamInfo* param = &paramTable().front();
    record(folder / "now.jrec", scene, 2, {{1, SetParam{param, 3}}, {1, Release{}}});
    Recording recording(folder.write(
        "other.jrec", rewritten(folder / "now.jrec", [](ChunkKind kind, int record, jrec::Table& table) {
            if (kind == ChunkKind::Scene) columnAt(table, "params.sweeps").name = "magic";
            if (kind == ChunkKind::Frame && record == 1) columnAt(table, "contacts.age").name = "temperature";
            if (kind == ChunkKind::Figures && record == 1) columnAt(table, "inputs.set_param.key.utf8").values[0] = '_';
            if (kind == ChunkKind::Model) {
                // Under another order of names, the same code means another thing.
                for (const char* column : {"bodies.shape.type.names.item", "bodies.shape.type.names.item.utf8"}) {
                    std::ranges::reverse(columnAt(table, column).values);
                }
                auto letters = columnAt(table, "bodies.shape.type.names.item.utf8").values.begin();
                const auto& lengths = columnAt(table, "bodies.shape.type.names.item").values;
                for (const std::uint64_t length : lengths) std::reverse(letters, letters + length), letters += length;
                for (std::uint64_t& code : columnAt(table, "bodies.shape.type").values)
                    code = lengths.size() - 1 - code;
            }
        })));
    CHECK(recording.scene().params.sweeps == Params().sweeps);
    CHECK(recording.scene().params.substeps == 2);
    CHECK(recording.scene().model.bodies[1].shape.type == ShapeType::Box);
    CHECK(recording.inputs().size() == 1);
    CHECK(recording.frame(2).contacts.at(0).age == 0);
    CHECK(Recording(folder / "now.jrec").frame(2).contacts.at(0).age == 1);
}
