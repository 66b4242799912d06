// ablation: prints the tables of docs/learning.md, which show what each part of the optimizer brings. One thread.
#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <ctime>
#include <numbers>

#include "engine/base/parallel.h"
#include "engine/io/param_settings.h"
#include "engine/io/scene.h"
#include "engine/learn/cluster_cases.h"
#include "engine/learn/model_file.h"
#include "engine/math/scalar.h"
#include "engine/metrics/metrics.h"
#include "engine/simulation.h"

using namespace jostle;

namespace {

/// The shipped model was not trained with this one.
constexpr std::uint32_t kSeed = 2024;
constexpr int kScenesOfAKind = 12;

struct Variant {
    std::string label;
    std::vector<std::pair<std::string, std::string>> settings;

    [[nodiscard]] Params applied(Params params) const {
        for (const auto& [key, value] : settings) setParam(params, key, value);
        return params;
    }
};

std::vector<Variant> guesses() {
    return {{"prior off", {{"prior", "off"}}},
            {"analytic guess", {{"prior", "analytic"}}},
            {"prior, offline", {{"learning", "off"}}},
            {"prior, online (default)", {}}};
}

std::vector<Variant> frictionModels() {
    return {{"round cone (default)", {}},
            {"32 directions", {{"friction_model", "directions"}}},
            {"8 directions", {{"friction_model", "directions"}, {"friction_directions", "8"}}},
            {"two-axis box", {{"friction_model", "box"}}}};
}

Model heldOutScene(int index) {
    Model model = clusterScene(kSeed, index);
    model.trained = shippedModel();
    return model;
}

/// Sums over frames, of one way to guess.
struct Trial {
    double error = 0, plainError = 0, newResidual = 0, lastResidual = 0, sweepsSaved = 0;
    int guesses = 0, kept = 0, frames = 0;
};

/// Takes the next step of a copy, by sweeps alone.
StepReport stepBySweeps(Simulation copy, const Variant& variant, int sweeps, std::vector<ContactRecord>& contacts) {
    Params params = variant.applied({});
    params.sweeps = sweeps;
    params.newtonSteps = params.projectionSweeps = 0;
    params.priorAudit = sweeps > 1;
    copy.setParams(params);
    if (!params.learning) copy.apply(ResetLearning{});
    const StepReport report = copy.step();
    copy.contacts(contacts);
    return report;
}

/// Those that had no force to start from and took one, on a body with another loaded contact.
std::vector<int> newContactsOf(const Simulation& simulation) {
    std::vector<ContactRecord> contacts;
    stepBySweeps(simulation, guesses().front(), 100, contacts);
    std::vector<int> loaded(simulation.poses().size()), places;
    for (const ContactRecord& contact : contacts) {
        for (const BodyIndex body : {contact.a, contact.b}) {
            if (contact.state != ContactState::Open && simulation.model().bodies[body].moves()) ++loaded[body];
        }
    }
    for (int i = 0; i < sizeOf(contacts); ++i) {
        const ContactRecord& contact = contacts[i];
        const bool isNew = contact.predicted == Vec3f{} && contact.state != ContactState::Open;
        if (isNew && std::max(loaded[contact.a], loaded[contact.b]) > 1) places.push_back(i);
    }
    return places;
}

void tryGuesses(const Simulation& simulation, std::span<Trial> trials) {
    const std::vector<int> places = newContactsOf(simulation);
    std::vector<ContactRecord> contacts;
    for (int i = 0; i < sizeOf(trials) && !places.empty(); ++i) {
        Trial& trial = trials[i];
        stepBySweeps(simulation, guesses()[i], 1, contacts);
        for (const int place : places) trial.newResidual += square<double>(contacts.at(place).residual);
        const SolveReport solve = stepBySweeps(simulation, guesses()[i], Params().sweeps, contacts).solve;
        trial.error += solve.prior.error;
        trial.plainError += solve.prior.plainError;
        trial.guesses += solve.prior.guesses;
        trial.kept += solve.prior.kept;
        trial.sweepsSaved += solve.prior.sweepsSaved;
        trial.lastResidual += std::log(std::max(solve.residual, Params().tolerance));
        ++trial.frames;
    }
}

void printGuesses() {
    fmt::print(
        "| scenes | first guess | error of the guess | kept | new contacts after 1 sweep | islands after 20 | sweeps "
        "saved |\n");
    fmt::print("| --- | --- | --- | --- | --- | --- | --- |\n");
    const int kinds = sizeOf(kClusterSceneKinds);
    for (int kind = 0; kind < kinds; ++kind) {
        std::vector<Trial> trials(guesses().size());
        for (int scene = 0; scene < kScenesOfAKind; ++scene) {
            Simulation simulation(heldOutScene(kind + kinds * scene));
            for (int step = 0; step < kClusterSceneSteps; ++step) {
                simulation.step();
                if (step % 2 == 0) tryGuesses(simulation, trials);
            }
        }
        const Trial& zero = trials.front();
        for (int i = 1; i < sizeOf(trials); ++i) {
            const Trial& trial = trials[i];
            fmt::print("| {} | {} | {:.2f} | {:.0f}% | {:.2f} | {:.2f} | {:.2f} |\n", kClusterSceneKinds.at(kind),
                       guesses()[i].label, std::sqrt(trial.error / trial.plainError),
                       100.0 * trial.kept / trial.guesses, std::sqrt(trial.newResidual / zero.newResidual),
                       std::exp((trial.lastResidual - zero.lastResidual) / trial.frames),
                       trial.sweepsSaved / trial.frames);
        }
    }
}

/// Of a box that slides to a stop, over headings from 0 to 90 degrees: the worst errors of its distance and direction.
std::pair<double, double> slideErrors(const Params& params) {
    constexpr double kSpeed = 3, kDegree = std::numbers::pi / 180;
    double distance = 0, direction = 0;
    for (int degrees = 0; degrees <= 90; ++degrees) {
        const Vec3 heading{std::cos(degrees * kDegree), std::sin(degrees * kDegree), 0};
        Model model;
        model.addBody({"floor", Shape::plane(), 0, 0, {}, {}, {}});
        model.addBody({"box", Shape::box({0.4, 0.4, 0.05}), 1, 0, {{0, 0, 0.025}, {}}, {kSpeed * heading, {}}, {}});
        Simulation simulation(model, params);
        while (simulation.time() < 1) simulation.step();
        const Vec3 end = simulation.poses()[1].position;
        const double exact = square(kSpeed) / (2 * model.materials[0].friction * norm(model.gravity));
        distance = std::max(distance, std::abs(dot(end, heading) / exact - 1));
        direction = std::max(direction, std::abs(std::atan2(cross(heading, end).z, dot(end, heading))) / kDegree);
    }
    return {distance, direction};
}

void printFriction() {
    fmt::print("| friction limit | error of the distance | error of the direction |\n| --- | --- | --- |\n");
    for (const Variant& variant : frictionModels()) {
        const auto [distance, direction] = slideErrors(variant.applied({}));
        fmt::print("| {} | {:.2f}% | {:.2f}° |\n", variant.label, 100 * distance, direction);
    }
}

/// Sums over scenes.
struct Outcome {
    double ms = 0, logPenetration = 0;
};

/// The variants take each step in turn, so that a change in the machine's load falls on all alike.
void runSideBySide(const Model& model, int steps, std::span<const Variant> variants, std::span<Outcome> outcomes) {
    std::vector<Simulation> simulations;
    std::vector<Meter> meters;
    for (const Variant& variant : variants) meters.emplace_back(simulations.emplace_back(model, variant.applied({})));
    for (int step = 0; step < steps; ++step) {
        for (int turn = 0; turn < sizeOf(variants); ++turn) {
            const int i = (step + turn) % sizeOf(variants);  // The first warms the caches for the rest.
            const std::clock_t start = std::clock();
            const StepReport report = simulations[i].step();
            outcomes[i].ms += 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            meters[i].measure(simulations[i], report);
        }
    }
    for (int i = 0; i < sizeOf(variants); ++i)
        outcomes[i].logPenetration += std::log(meters[i].summary().penetrationMean);
}

void printWholeRuns() {
    std::vector<Variant> variants{{"defaults", {}}};
    for (const std::vector<Variant>& more : {guesses(), frictionModels()}) {
        std::ranges::copy_if(more, std::back_inserter(variants),
                             [](const Variant& variant) { return !variant.settings.empty(); });
    }
    for (int size = 1; size < Params().clusterSize; ++size) {
        variants.push_back({fmt::format("clusters of {}", size), {{"cluster_size", std::to_string(size)}}});
    }

    const int scenes = kScenesOfAKind * sizeOf(kClusterSceneKinds);
    std::vector<Outcome> landing(variants.size()), pile(variants.size());
    for (int scene = 0; scene < scenes; ++scene)
        runSideBySide(heldOutScene(scene), 2 * kClusterSceneSteps, variants, landing);
    const Scene spheres = loadScene("spheres_1k");
    runSideBySide(spheres.model, static_cast<int>(std::lround(spheres.duration / spheres.model.dt)), variants, pile);

    fmt::print(
        "| setting | landings: penetration | step | `spheres_1k`: penetration | step |\n| --- | --- | --- | --- | --- "
        "|\n");
    for (int i = 0; i < sizeOf(variants); ++i) {
        fmt::print("| {} | {:.2f} µm | {:.2f} | {:.2f} µm | {:.2f} |\n", variants[i].label,
                   1e6 * std::exp(landing[i].logPenetration / scenes), landing[i].ms / landing[0].ms,
                   1e6 * std::exp(pile[i].logPenetration), pile[i].ms / pile[0].ms);
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
    const std::string_view only = argc > 1 ? argv[1] : "";
    constexpr std::array kTables{std::pair("guesses", &printGuesses), std::pair("friction", &printFriction),
                                 std::pair("runs", &printWholeRuns)};
    const auto wanted = [&](const auto& table) { return only.empty() || only == table.first; };
    if (argc > 2 || std::ranges::none_of(kTables, wanted)) throw InputError("usage: ablation [guesses|friction|runs]");
    for (const auto& table : kTables) {
        if (!wanted(table)) continue;
        table.second();
        fmt::print("\n");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "ablation: %s\n", error.what());
    return 1;
}
