#include "app/commands/solve.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/commands/interruption.h"
#include "app/commands/output.h"
#include "engine/io/atomic_file.h"
#include "engine/io/fclib/fclib.h"
#include "engine/io/names.h"

namespace jostle::app {
namespace {

exact::Method methodNamed(const std::string& word) {
    for (std::size_t i = 0; i < exact::kMethodNames.size(); ++i) {
        if (sameWord(word, exact::kMethodNames[i])) return static_cast<exact::Method>(i);
    }
    if (sameWord(word, "gs")) return exact::Method::GaussSeidel;
    throw InputError(fmt::format("--method: must be one of {}, not {}.{}", fmt::join(exact::kMethodNames, ", "),
                                 inQuotes(word), didYouMean(word, exact::kMethodNames)));
}

Json toJson(const std::vector<exact::CurvePoint>& curve) {
    Json points = Json::array();
    for (const auto& [iteration, seconds, error, method] : curve) {
        points.push_back({{"iteration", iteration}, {"seconds", seconds}, {"error", error}, {"method", name(method)}});
    }
    return points;
}

/// The answer of a solve that was interrupted does not replace an older file.
std::string placeFor(const std::string& path) {
    std::error_code ignored;
    return wasInterrupted() && std::filesystem::is_regular_file(path, ignored) ? path + ".partial" : path;
}

std::string whyItStopped(const SolveOptions& options, const exact::Solution& solution) {
    if (wasInterrupted()) return "it was interrupted";
    if (solution.ending == exact::Ending::Cancelled) return fmt::format("--time-limit is {:g} s", options.timeLimit);
    if (solution.iterations == options.iterations) return fmt::format("--iterations is {}", options.iterations);
    return "the method gave up";
}

}  // namespace

ExitStatus solveCommand(const SolveOptions& options) {
    exact::Settings settings{.method = methodNamed(options.method),
                             .tolerance = options.tolerance,
                             .iterations = options.iterations,
                             .seconds = options.timeLimit,
                             .keepsCurve = options.curve,
                             .cancelled = wasInterrupted};
    const fclib::File file = fclib::read(options.problem);
    if (options.out) static_cast<void>(AtomicFile(*options.out));  // A bad path is better found before a long solve.

    const InterruptionHold hold;  // Ctrl-C ends the solve, which still writes its best answer.
    exact::Solution solution;
    try {
        solution = exact::solve(file.problem, settings);
    } catch (const std::invalid_argument& error) {
        throw InputError(fmt::format("{}: {}.", options.problem, error.what()));
    }
    const std::string out = options.out ? placeFor(*options.out) : "";
    if (options.out) fclib::writeSolution(out, options.problem, file, solution);

    Json result{{"problem", options.problem},
                {"title", file.title},
                {"form", file.problem.form == exact::Form::Local ? "local" : "global"},
                {"dimension", file.dimension},
                {"contacts", file.problem.contactCount()},
                {"equalities", file.problem.bounds.size()},
                {"method", name(settings.method)},
                {"tolerance", settings.tolerance},
                {"converged", solution.converged()},
                {"error", solution.error},
                {"iterations", solution.iterations},
                {"seconds", solution.seconds}};
    if (options.curve) result["curve"] = toJson(solution.curve);
    printResult(result);
    if (solution.converged()) return ExitStatus::Done;
    printMessage(fmt::format(
        "{}: the solve did not converge: its error is {:.2e}, over {:g}, after {} iterations, and {}.{}",
        options.problem, solution.error, settings.tolerance, solution.iterations, whyItStopped(options, solution),
        options.out ? fmt::format(" Its best answer is in {}.", out) : ""));
    return ExitStatus::Failed;
}

}  // namespace jostle::app
