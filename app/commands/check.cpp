#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/measured_run.h"

namespace jostle::app {
namespace {

const std::string& subjectOf(const Expectation& expectation, const Model& model) {
    return expectation.link.empty() ? model.info[expectation.body].name : expectation.link;
}

/// JSON's writer turns an open end, and a value that is not finite, into null.
Json toJson(const Expectation& expectation, const CheckResult& result, const Model& model) {
    return {{"what", expectation.what},
            {"body", subjectOf(expectation, model)},
            {"field", kQuantityNames[static_cast<int>(expectation.field)]},
            {"at", kMomentNames[static_cast<int>(expectation.at)]},
            {"low", expectation.low},
            {"high", expectation.high},
            {"value", result.value},
            {"passed", result.verdict == Verdict::Passed}};
}

std::string complaint(const Expectation& expectation, const CheckResult& result, const Model& model) {
    const int field = static_cast<int>(expectation.field);
    return fmt::format("failed: {} of {:?} ({}) is {:.6g} {}, outside {:.6g} to {:.6g}. {}", kQuantityNames[field],
                       subjectOf(expectation, model), kMomentNames[static_cast<int>(expectation.at)], result.value,
                       kQuantityUnits[field], expectation.low, expectation.high, expectation.what);
}

}  // namespace

ExitStatus checkCommand(const std::string& sceneName, const SimulationOptions& simulation) {
    Scene scene = loadSceneAndWarn(sceneName, simulation.floating);
    simulation.applyTo(scene);
    if (scene.expectations.empty()) {
        printMessage(fmt::format(R"(warning: {} has no "expect" list, so only a blow-up can fail.)", scene.name));
    }
    const MeasuredRun run = measureRun(scene, simulation);

    Json checks = Json::array();
    for (std::size_t i = 0; i < scene.expectations.size(); ++i) {
        const CheckResult& result = run.checker.results()[i];
        checks.push_back(toJson(scene.expectations[i], result, scene.model));
        if (result.verdict == Verdict::Failed && !run.blownUp) {
            printMessage(complaint(scene.expectations[i], result, scene.model));
        }
    }
    const int failed = run.checker.count(Verdict::Failed);
    Json result = outlineOf(run);
    result.update({{"passed", run.checker.count(Verdict::Passed)}, {"failed", failed}, {"checks", checks}});
    printResult(result);
    return failed > 0 || run.blownUp ? ExitStatus::Failed : ExitStatus::Done;
}

}  // namespace jostle::app
