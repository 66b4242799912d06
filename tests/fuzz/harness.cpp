#include "tests/fuzz/harness.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "engine/diagnosis/observer.h"
#include "engine/io/curve_file.h"
#include "engine/io/scene_writer.h"
#include "engine/learn/drop_tests.h"
#include "engine/learn/model_file.h"
#include "engine/recording/verify.h"
#include "engine/rod/world/rod_set.h"
#include "engine/simulation.h"
#include "tests/fuzz/problem_listing.h"

namespace jostle::fuzz {
namespace {

namespace fs = std::filesystem;

void ensure(bool holds, const std::string& promise) {
    if (!holds) throw std::logic_error("broken promise: " + promise);
}

/// What jostle wrote itself, it must not refuse.
auto readBack(const auto& read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw std::logic_error(std::string("broken promise: a saved file opens. ") + error.what());
    }
}

/// A large scene is slow by right, and would pass for a hang.
bool isQuick(const Scene& scene) {
    const Model& model = scene.model;
    return model.bodies.size() <= 60 && scene.params.substeps <= 8 && (!model.rods || model.rods->knots() <= 60);
}

void simulate(const Scene& scene, std::span<const TimedInput> inputs = {}) {
    Simulation simulation(scene.model, scene.params);
    Observer observer(simulation);
    for (const TimedInput& timed : inputs) {
        try {
            simulation.take(timed.input);
        } catch (const std::invalid_argument&) {
            continue;
        }
        observer.refresh(simulation);
    }
    for (int step = 0; step < 2 && !observer.frame().report.blownUp; ++step)
        observer.observe(simulation, simulation.step());
}

void useScene(const Scratch& scratch, const Scene& scene) {
    if (!isQuick(scene)) return;
    simulate(scene);
    const std::string saved = scratch.path("saved.json");
    if (!writeScene(saved, scene).empty()) return;
    const Scene again = readBack([&] { return loadScene(saved); });
    ensure(again.model.bodies.size() == scene.model.bodies.size() &&
               again.model.joints.size() == scene.model.joints.size(),
           "a saved scene has the same bodies and joints");
}

void useSceneFile(const Scratch& scratch, std::string_view bytes) {
    useScene(scratch, loadScene(scratch.write("input.json", bytes)));
}

void useUrdf(const Scratch& scratch, std::string_view bytes) {
    useScene(scratch, loadScene(scratch.write("input.urdf", bytes)));
}

void useRecording(const Scratch& scratch, std::string_view bytes) {
    Recording recording(scratch.write("input.jrec", bytes));
    const std::int64_t count = std::ssize(recording.figures());
    const auto last = recording.frame(count - 1).model;
    for (const TimedInput& timed : recording.inputs()) describe(timed.input, *last);
    for (std::int64_t step = 0; step < count; ++step) std::ignore = recording.frame(step);
    if (recording.inputs().size() > 1000) return;  // Each costs an edit of the whole world, which is slow by right.
    // Verifying stops at the first difference, which is mostly before the first step.
    if (isQuick(recording.scene()) && verifyRecording(recording)) simulate(recording.scene(), recording.inputs());
}

void useTrainedModel(const TrainedModel& model) {
    for (const PairLaw& pair : model.restitution.pairs) {
        for (const double speed : {0.0, 1.0, 1e3}) {
            const double restitution = pair.law.at(speed, RestitutionLaw::kOnFloor);
            ensure(restitution >= 0 && restitution <= 1, "a restitution is between 0 and 1");
        }
    }
    std::vector<std::string> warnings;
    ensure(readBack([&] { return readModel("saved.json", writeModel(model), warnings); }) == model,
           "a saved model reads back equal");
}

void useModelFile(const Scratch& scratch, std::string_view bytes) {
    const std::string path = scratch.write("input.json", bytes);
    std::vector<std::string> warnings;
    useTrainedModel(readModel(path, readTextFile(path), warnings));
}

/// As a curve, or else as drop tests.
void useCsv(const Scratch& scratch, std::string_view bytes) {
    const std::string path = scratch.write("input.csv", bytes);
    std::string asCurve;
    try {
        for (const Vec3& point : readCurveFile(path))
            ensure(std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z), "a curve is finite");
        return;
    } catch (const InputError& error) {
        asCurve = error.what();
    }
    try {
        std::vector<std::string> warnings;
        TrainedModel model;
        fitDropTests(readDropTests(path, readTextFile(path), warnings), model.restitution, warnings);
        useTrainedModel(model);
    } catch (const InputError& error) {
        throw InputError(asCurve + '\n' + error.what());
    }
}

void useProblem(const Scratch& scratch, std::string_view bytes) {
    const fclib::File file = readListedProblem(scratch, bytes);
    if (file.problem.rowCount() + file.problem.momentum.size() > 200) return;
    const auto method = static_cast<exact::Method>(bytes.size() % exact::kMethodNames.size());
    try {
        const exact::Solution solution = exact::solve(file.problem, {.method = method, .iterations = 5});
        ensure(std::ssize(solution.impulses) == file.problem.rowCount(), "each row gets an impulse");
    } catch (const std::invalid_argument& cause) {
        throw InputError(scratch.path("input.hdf5") + ": " + cause.what());
    }
}

}  // namespace

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "jostle-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    folder_ = name;
    for (const char* file :
         {"tests/io/meshes/corner.obj", "tests/io/meshes/corner.stl", "tests/viewer/cart.urdf",
          "tests/fuzz/seeds/urdf/gripper.urdf", "tests/fuzz/seeds/csv/hook.csv", "assets/model.json"})
        fs::copy(fs::path(JOSTLE_SOURCE_FOLDER) / file, folder_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view bytes) const {
    fs::remove(path(name));  // Writing over a file makes some file systems wait for the disk.
    if (!(std::ofstream(path(name), std::ios::binary) << bytes << std::flush))
        throw std::runtime_error("cannot write " + path(name));
    return path(name);
}

std::string Reader::refusalOf(const Scratch& scratch, std::string_view bytes) const {
    try {
        use(scratch, bytes);
        return {};
    } catch (const InputError& error) {
        const std::string message = error.what();
        ensure(message.find(scratch.path("")) != std::string::npos, "a refusal names the file. " + message);
        return message;
    }
}

std::span<const Reader> readers() {
    static constexpr std::array kReaders{Reader{"scene", Syntax::Json, useSceneFile},
                                         Reader{"urdf", Syntax::Xml, useUrdf},
                                         Reader{"recording", Syntax::Recording, useRecording},
                                         Reader{"model", Syntax::Json, useModelFile},
                                         Reader{"csv", Syntax::Lines, useCsv},
                                         Reader{"fclib", Syntax::Lines, useProblem}};
    return kReaders;
}

const Reader& readerNamed(std::string_view name) {
    const auto found = std::ranges::find(readers(), name, &Reader::name);
    if (found == readers().end()) throw std::invalid_argument("there is no reader " + std::string(name));
    return *found;
}

}  // namespace jostle::fuzz
