#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/base/parallel.h"
#include "engine/impact/finite_element_impact.h"
#include "engine/io/text_file.h"
#include "engine/learn/model_file.h"
#include "engine/learn/restitution_fit.h"
#include "engine/learn/train.h"
#include "tests/io/folder.h"

namespace jostle {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

TEST_CASE("Impact cases fill their ranges, and a fifth of each pair's are held out") {
    std::vector<ImpactCase> cases(kDefaultCases);
    std::array<int, 16> heldOut{};
    for (int i = 0; i < kDefaultCases; ++i) {
        cases[i] = drawImpactCase(kDefaultSeed, i, sizeOf(mainPairs()));
        heldOut.at(cases[i].pair) += cases[i].heldOut ? 1 : 0;
    }
    CHECK(std::ranges::count(heldOut, kDefaultCases / 16 / 5) == 16);
    const auto fills = [&](double ImpactCase::* field, double low, double high) {
        const auto [least, most] = std::ranges::minmax(cases, {}, field);
        const double near = (high - low) / 100;
        return least.*field >= low && least.*field < low + near && most.*field <= high && most.*field > high - near;
    };
    CHECK(fills(&ImpactCase::massA, 0.1, 200));
    CHECK(fills(&ImpactCase::massB, 0.1, 200));
    CHECK(fills(&ImpactCase::normalSpeed, -10, 10));
    CHECK(fills(&ImpactCase::depth, 0, 0.05));
}

TEST_CASE("Every pair of shipped materials has a law within 0.02 of impacts that it has not seen") {
    const RestitutionTable& table = shippedModel()->restitution;
    CHECK(table.pairs.size() == substances().size() * (substances().size() + 1) / 2);
    for (const std::span<const SubstancePair> pairs : {mainPairs(), otherPairs()}) {
        for (int i = 0; i < 8 * sizeOf(pairs); ++i) {
            const ImpactCase drawn = drawImpactCase(kDefaultSeed + 99, i, sizeOf(pairs));
            const auto [a, b] = pairs[drawn.pair];
            const PairLaw* pair = table.findPair(substances()[a].name, substances()[b].name);
            REQUIRE(pair != nullptr);
            CAPTURE(pair->a, pair->b, drawn.massA, drawn.massB, drawn.normalSpeed);
            CHECK(pair->error < 0.02);
            if (drawn.normalSpeed > 0) continue;
            CHECK_THAT(pair->law.at(-drawn.normalSpeed, drawn.massA / (drawn.massA + drawn.massB)),
                       WithinAbs(impact::simulateImpact(impactOf(drawn, {a, b})).restitution, 0.02));
        }
    }
}

TEST_CASE("The fit minimises its regularised squares") {
    std::vector<BounceSample> samples;
    for (int i = 1; i <= 12; ++i)
        samples.push_back({0.3 * i, 0.3 * i * (0.8 - 0.01 * i + 0.02 * (i % 3)), i % 4 / 3.0});
    const auto cost = [&](const RestitutionLaw& law) {
        double sum = 0;
        for (const BounceSample& s : samples) sum += std::pow(s.parting - law.at(s.closing, s.share) * s.closing, 2);
        for (int i = 1; i < RestitutionLaw::kTerms; ++i) sum += 1e-2 * law.weights[i] * law.weights[i];
        return sum;
    };
    const RestitutionLaw best = fitRestitution(samples);
    for (int i = 0; i < 2 * RestitutionLaw::kTerms; ++i) {
        RestitutionLaw other = best;
        other.weights[i / 2] += i % 2 == 0 ? 1e-4 : -1e-4;
        CHECK(cost(other) > cost(best));
    }
}

TEST_CASE("One slow drop gives a level law at its own restitution") {
    const RestitutionLaw law = fitRestitution(std::array{BounceSample{0.05, 0.03}});
    for (const double speed : {0.0, 0.05, 100.0}) CHECK_THAT(law.at(speed, 0), WithinAbs(0.6, 1e-6));
}

TEST_CASE("A training run goes on from its progress file") {
    const test::Folder folder;
    const std::string path = folder / "progress";
    std::atomic<int> solved = 0;
    double scale = 1;
    const auto solveCase = [&](int i) {
        ++solved;
        return TrainingRun::Result(i % 3, scale / (i + 3));
    };
    const auto whole = TrainingRun(7, "").solve("stage", 101, solveCase);
    TrainingRun(7, path).solve("stage", 60, solveCase);
    solved = 0;

    SECTION("which may be cut short") {
        const std::string text = readFile(path);
        TrainingRun run(7, folder.write("progress", text.substr(0, text.size() - 5)));
        CHECK(run.solve("stage", 101, solveCase) == whole);
        CHECK(run.resumed() == 59);
        CHECK(solved == 42 + 2);  // Two are solved again as a check.
        CHECK(TrainingRun(7, path).solve("stage", 101, solveCase) == whole);
        run.finish();
        CHECK(!isFile(path));
    }
    SECTION("but not from another seed's") {
        TrainingRun(8, path).solve("stage", 101, solveCase);
        CHECK(solved == 101);
    }
    SECTION("nor from results that this program would not give") {
        scale = 2;
        TrainingRun run(7, path);
        CHECK(run.solve("stage", 101, solveCase)[1][0] == 0.5);
        CHECK(run.resumed() == 0);
    }
}

TEST_CASE("A model file reads back, and a faulty one is refused with its cause") {
    std::vector<std::string> warnings;
    const std::string text = writeModel(*shippedModel());
    CHECK(readModel("m.json", text, warnings) == *shippedModel());
    CHECK(warnings.empty());
    const auto with = [&](std::string_view old, std::string_view replacement) {
        return readModel("m.json", std::string(text).replace(text.find(old), old.size(), replacement), warnings);
    };
    CHECK_THROWS_WITH(with(R"("version": 1)", R"("version": 2)"),
                      ContainsSubstring("m.json:3") && ContainsSubstring("newer"));
    CHECK_THROWS_WITH(with("jostle model", "scene"), ContainsSubstring("no trained model"));
    CHECK_THROWS_WITH(with(R"(["steel","steel"])", R"(["steel","stele"])"), ContainsSubstring("stele"));
    CHECK_THROWS_WITH(with(R"(["steel","steel"])", R"(["steel","wood"])"), ContainsSubstring("duplicate pair"));
    CHECK_THROWS_WITH(with(R"("speeds":[)", R"("speeds":[99)"), ContainsSubstring("speeds[1]"));
    CHECK_THROWS_WITH(with(R"("weights":[)", R"("weights":[1,)"), ContainsSubstring("weights"));
}

}  // namespace
}  // namespace jostle
