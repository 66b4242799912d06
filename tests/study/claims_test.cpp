#include "app/study/claims.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "app/study/findings.h"
#include "app/study/grid.h"

using namespace jostle::app;
using enum Figure;

namespace {

/// A scenario for each pair of the baseline's figure and the optimizer's.
std::vector<RunResult> runsWith(Figure figure, const std::vector<std::pair<double, double>>& pairs,
                                const std::string& family = "boxes") {
    std::vector<RunResult> runs;
    for (const auto& [baseline, optimizer] : pairs) {
        const std::string scene = std::to_string(runs.size() / 2);
        for (const bool first : {true, false}) {
            RunResult& run = runs.emplace_back();
            run.scene = scene;
            run.solver = first ? "baseline" : "optimizer";
            run.labels = {{"family", family}};
            run.figures.fill(NAN);
            run[figure] = first ? baseline : optimizer;
        }
    }
    return runs;
}

Verdict verdictOn(const std::vector<RunResult>& runs, const std::string& what, std::string_view group = kWholeSuite) {
    const std::vector<Claim> claims = judgeClaims(runs);
    const auto found = std::ranges::find_if(claims, [&](const Claim& c) { return c.what == what && c.group == group; });
    REQUIRE(found != claims.end());
    return found->verdict;
}

}  // namespace

TEST_CASE("a claim is met only by a clear margin") {
    const std::string level = "Mean penetration", share = "Mean penetration, against the baseline";
    std::vector<RunResult> clear = runsWith(Penetration, {{150, 1}, {160, 2}, {140, 3}, {155, 2}});
    CHECK(verdictOn(clear, level) == Verdict::Met);
    CHECK(verdictOn(clear, share) == Verdict::Met);
    CHECK(verdictOn(clear, level, "crowd") == Verdict::NotRun);
    CHECK(verdictOn(runsWith(Penetration, {{150, 1}, {160, 2}, {140, 120}}), level) == Verdict::Unproven);
    CHECK(verdictOn(runsWith(Penetration, {{150, 50}, {160, 51}}), level) == Verdict::NotReproduced);

    const std::vector<RunResult> halved = runsWith(Penetration, {{4, 2}, {4.2, 2.1}, {4.4, 2.2}});
    CHECK(verdictOn(halved, level) == Verdict::Met);
    CHECK(verdictOn(halved, share) == Verdict::NotReproduced);

    clear.back().blownUp = "body";
    CHECK(verdictOn(clear, level) == Verdict::NotReproduced);
    CHECK(verdictOn(clear, share) == Verdict::NotReproduced);
    CHECK(compare(clear, kWholeSuite, Penetration).pairs == 3);
}

TEST_CASE("one wild run of the baseline neither proves a gain nor hides one") {
    const std::string share = "Mean penetration, against the baseline";
    CHECK(verdictOn(runsWith(Penetration, {{1e5, 1}, {2, 2}, {3, 3}, {2, 3}, {1, 1}}), share) == Verdict::Unproven);
    std::vector<RunResult> runs = runsWith(Penetration, {{1e4, 1}, {200, 2}, {300, 1}, {200, 3}, {100, 1}});
    CHECK(verdictOn(runs, share) == Verdict::Met);
    runs[0][JointError] = 2000;
    CHECK(compare(runs, kWholeSuite, Penetration).baseline.value == 200);
}

TEST_CASE("lost energy is drift too, and more compliance is better") {
    const std::vector<RunResult> drifting = runsWith(Drift, {{1, -3}, {-1, 0.5}, {1, -2}, {1, 1.0005}});
    CHECK(verdictOn(drifting, "Energy drift") == Verdict::NotReproduced);
    const std::vector<RunPair> losses = lossesBy(drifting, Drift);
    REQUIRE(losses.size() == 2);
    CHECK(losses[0].optimizer->scene == "0");
    CHECK(compare(drifting, "boxes", Drift).wins == 1);

    const std::string gain = "Torque compliance, against the baseline";
    CHECK(verdictOn(runsWith(Compliance, {{70, 90}}, "arm"), gain, "arm") == Verdict::Met);
    CHECK(verdictOn(runsWith(Compliance, {{100, 100}}, "arm"), gain, "arm") == Verdict::NotReproduced);
    CHECK(lossesBy(runsWith(Compliance, {{90, 80}, {80, 90}}), Compliance).at(0).baseline->scene == "0");
}

TEST_CASE("nothing is no reduction of nothing") {
    CHECK(verdictOn(runsWith(FrameRateSpread, {{0, 0}}, "crowd"), "Frame-rate spread, against the baseline", "crowd") ==
          Verdict::NotReproduced);
}

TEST_CASE("a sweep's best trade-offs are those that nothing beats on both counts") {
    std::vector<Combination> settings;
    for (const auto& [cost, error] :
         std::vector<std::pair<double, double>>{{3, 1}, {1, 9}, {2, 10}, {2, 4}, {4, 1}, {1, 0}}) {
        Combination& setting = settings.emplace_back();
        setting.figures[static_cast<std::size_t>(StepMean)].value = cost;
        setting.figures[static_cast<std::size_t>(Penetration)].value = error;
    }
    settings.back().blownUp = 1;
    CHECK(bestTradeOffs(settings, Penetration) ==
          std::vector<const Combination*>{&settings[1], &settings[3], &settings[0]});
}
