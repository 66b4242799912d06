#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <numeric>
#include <random>

#include "app/viewer/physics/plot_csv.h"
#include "app/viewer/ui/plot_parts.h"
#include "tests/viewer/sandboxes.h"

using namespace jostle;
using namespace jostle::app;
using Catch::Matchers::WithinRel;

namespace {

constexpr double kDt = 1.0 / 64;  // Its multiples are exact.

double timeOf(std::int64_t step) { return kDt * static_cast<double>(step); }

/// The value goes into a series of each kind.
void addStep(History& history, std::int64_t step, double value, SolverKind solver = SolverKind::Optimizer) {
    StepFigures figures{.metrics = {}, .step = step, .solver = solver};
    figures.metrics.penetrationMean = figures.metrics.penetrationMax = figures.metrics.ledger.userWork = value;
    history.add(timeOf(step - 1), timeOf(step), figures);
}

/// Returns the values, from the first step's on.
std::vector<float> fill(History& history, int steps) {
    std::mt19937 random(7);
    std::vector<float> values;
    for (int step = 1; step <= steps; ++step)
        addStep(history, step, values.emplace_back(std::uniform_real_distribution(0.0F, 1.0F)(random)));
    return values;
}

double meanOf(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

using Row = std::vector<std::string>;

/// As RFC 4180 has it.
std::vector<Row> readCsv(std::string_view text) {
    std::vector<Row> rows{{""}};
    bool quoted = false;
    for (std::size_t i = 0; i + 1 < text.size(); ++i) {
        if (text[i] == '"' && !(quoted && text[i + 1] == '"')) {
            quoted = !quoted;
        } else if (!quoted && text[i] == '\n') {
            rows.push_back({""});
        } else if (!quoted && text[i] == ',') {
            rows.back().emplace_back();
        } else {
            i += text[i] == '"' ? 1 : 0;
            rows.back().back() += text[i];
        }
    }
    return rows;
}

const std::string& cell(const std::vector<Row>& rows, std::size_t row, std::string_view column) {
    return rows.at(row).at(std::ranges::find(rows.front(), column) - rows.front().begin());
}

}  // namespace

TEST_CASE("Any span of the plots' history has the mean, the peak and the last total of its steps") {
    History history;
    std::vector<float> values = fill(history, 1500);
    history.truncateAfter(700);
    for (int step = 701; step <= 1500; ++step) addStep(history, step, values[step - 1] *= 2);

    std::mt19937 random(3);
    for (int trial = 0; trial < 100; ++trial) {
        const int from = std::uniform_int_distribution(0, 1499)(random),
                  to = std::uniform_int_distribution(from + 1, 1500)(random);
        const auto part = std::span(values).subspan(from, to - from);
        const Sample sum = history.between(timeOf(from), timeOf(to));
        CAPTURE(from, to);
        REQUIRE(sum.steps == to - from);
        CHECK_THAT(sum[Plot::Penetration], WithinRel(meanOf(part), 1e-5));  // Single precision.
        CHECK(sum[Plot::Deepest] == std::ranges::max(part));
        CHECK(sum[Plot::UserWork] == part.back());
        CHECK(sum.extremesOf(Plot::Penetration).low == std::ranges::min(part));
        CHECK(history.at(timeOf(to))->step == to);
    }
    CHECK(history.at(0) == nullptr);
    CHECK(std::isnan(history.between(100, 101)[Plot::Deepest]));
}

TEST_CASE("Thinning the plots' history frees memory, and loses no peak, no step and no switch of solver") {
    History history;
    for (int step = 1; step <= 4000; ++step)
        addStep(history, step, step == 333 ? 9 : 1, step <= 1001 ? SolverKind::Baseline : SolverKind::Optimizer);
    const History whole = history;
    history.thin();
    CHECK(history.bytes() < whole.bytes() / 2);
    history.thin();
    CHECK(whole.samples().size() == 4000);

    const Sample sum = history.recent(HUGE_VAL);
    CHECK(sum.steps == 4000);
    CHECK_THAT(sum[Plot::Penetration], WithinRel(4008.0 / 4000, 1e-5));
    CHECK(history.at(timeOf(333))->extremesOf(Plot::Penetration).high == 9);
    CHECK(history.at(timeOf(1001))->solver == SolverKind::Baseline);
    CHECK(history.at(timeOf(1002))->solver == SolverKind::Optimizer);
    CHECK(history.samples().back().steps == 1);

    CHECK(history.solverSince(SolverKind::Optimizer, timeOf(3000)) == timeOf(1001));
    CHECK(history.solverSince(SolverKind::Baseline, timeOf(900)) == 0);
    CHECK(history.solverSince(SolverKind::Baseline, timeOf(4000)) == timeOf(4000));
    history.truncateAfter(1001);
    addStep(history, 1002, 1, SolverKind::Baseline);
    CHECK(history.solverSince(SolverKind::Baseline, timeOf(1002)) == 0);
}

TEST_CASE("A long history is drawn with a few points to a pixel, and a spike of one step still shows") {
    constexpr int kSteps = 20000;
    constexpr float kWidth = 100;
    History history;
    for (int step = 1; step <= kSteps; ++step) addStep(history, step, step == 12345 ? 5 : 1);
    const TimeSpan span{0, timeOf(kSteps)};
    const auto outline = history.outline(span.from, span.to, span.length() / kWidth);
    CHECK(outline.size() < 8 * kWidth);

    CurveBuilder builder(span, kWidth, 1);
    double end = 0;
    for (const Sample* sample : outline) {
        REQUIRE(sample->start == std::exchange(end, sample->time));
        builder.add(sample->time, sample->extremesOf(Plot::Penetration), kText);
    }
    CHECK(end == span.to);
    std::vector<Curve> curves;
    builder.finish(curves);
    REQUIRE(curves.size() == 1);
    CHECK(curves[0].values.size() <= 2 * kWidth);
    CHECK(std::ranges::max(curves[0].values) == 5);
    CHECK(std::ranges::is_sorted(curves[0].times));
}

TEST_CASE_METHOD(CrateFile, "The plots' CSV file has a row for each step of each branch, in SI units") {
    write(R"("mass": 2, "velocity": [0, 0, 10])", R"(, "dt": 0.02)");
    Sandbox sandbox(options);
    takeSteps(sandbox, 3);
    sandbox.apply(Fork{.inputs = {Edit(SetGravity{{0, 0, 0}})}});
    takeSteps(sandbox, 5);
    const Snapshot snapshot = sandbox.snapshot();
    const std::vector<Row> rows = readCsv(plotsAsCsv(snapshot));
    REQUIRE(rows.size() == 1 + 2 * 8);
    for (const Row& row : rows) CHECK(row.size() == rows.front().size());

    const auto number = [&](std::size_t row, std::string_view column) { return std::stod(cell(rows, row, column)); };
    CHECK(cell(rows, 8, "branch") == "A");
    CHECK(cell(rows, 16, "branch") == "B");
    CHECK(number(16, "step") == 8);
    CHECK_THAT(number(16, "time"), WithinRel(0.16, 1e-12));
    CHECK_THAT(number(8, "kinetic_energy_j"), WithinRel(square(10 - 9.81 * 0.16), 1e-5));
    CHECK_THAT(number(16, "kinetic_energy_j"), WithinRel(square(10 - 9.81 * 0.06), 1e-5));
    CHECK(cell(rows, 2, "separation_m").empty());
    CHECK(number(3, "separation_m") == 0);
    CHECK_THAT(
        number(8, "separation_m"),
        WithinRel(snapshot.worlds[1].poses[kCrate].position.z - snapshot.worlds[0].poses[kCrate].position.z, 1e-5));
    CHECK(cell(rows, 8, "jitter_m_per_s").empty());
}

TEST_CASE("In the plots' CSV file a joint's name stays in its cell, and is never a formula") {
    Sandbox sandbox(optionsFor(VIEWER_TEST_FOLDER "/cart.urdf"));
    takeSteps(sandbox, 2);
    Snapshot snapshot = sandbox.snapshot();
    SceneInfo scene = *snapshot.scene;
    Model model = *scene.model;
    const std::vector<int>& joints = model.robots.front()->joints;
    model.jointNames[joints.front()] = "=1+1";
    model.jointNames[joints.back()] = "a\",=b;@c\n+d";
    scene.model = std::make_shared<const Model>(model);
    snapshot.scene = std::make_shared<const SceneInfo>(scene);

    const std::vector<Row> rows = readCsv(plotsAsCsv(snapshot));
    REQUIRE(rows.size() == 3);
    CHECK(rows[1].size() == rows[0].size());
    CHECK(rows[0].back() == "effort_share:a\",=b @c +d");
    CHECK(std::ranges::count(rows[0], "effort_share:=1+1") == 1);
    for (const std::string& name : rows[0]) CHECK(std::isalpha(name.front()) != 0);
}

TEST_CASE("A zoomed span stays inside the history") {
    const TimeSpan whole{0, 10};
    CHECK(zoomed(whole, {}).to == 10);
    CHECK(zoomed(whole, {3, 20}).from == 0);
    CHECK(zoomed(whole, {9, 2}).from == 8);
    CHECK(zoomed(whole, {-5, 2}).to == 2);
}

TEST_CASE_METHOD(CrateFile, "A change is marked once, with the branches that took it") {
    Sandbox sandbox(options);
    takeSteps(sandbox, 2);
    sandbox.apply(param("baseline_sweeps", 7));
    takeSteps(sandbox, 2);
    sandbox.apply(Fork{.inputs = {UseSolver{SolverKind::Baseline}}});
    takeSteps(sandbox, 2);
    const Snapshot snapshot = sandbox.snapshot();
    const std::vector<ChangeMark> marks = changesIn(snapshot, wholeSpan(snapshot));
    REQUIRE(marks.size() == 2);
    CHECK((marks[0].change->step == 2 && marks[0].reach == Reach::Both));
    CHECK((marks[1].change->step == 4 && marks[1].reach == Reach::B));
    CHECK(changesIn(snapshot, {snapshot.time, 9}).empty());
}
