#include "app/commands/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "app/commands/examples.h"
#include "app/commands/interruption.h"
#include "app/commands/output.h"
#include "app/commands/solve.h"
#include "app/commands/study.h"
#include "app/commands/train.h"
#include "app/viewer/viewer.h"
#include "engine/io/crowd/crowd_keys.h"
#include "engine/io/names.h"
#include "engine/io/param_settings.h"
#include "engine/io/variation.h"
#include "engine/learn/train.h"

namespace jostle::app {

/// assets/scene.schema.json, by its name.
std::string_view embeddedSchema(std::string_view name);

namespace {

using namespace std::string_view_literals;

constexpr std::array kCommands{"view"sv,  "scenes"sv, "info"sv,  "run"sv,   "check"sv, "compare"sv, "replay"sv,
                               "train"sv, "solve"sv,  "suite"sv, "sweep"sv, "merge"sv, "schema"sv};
constexpr std::array kProgramFlags{"-h"sv, "--help"sv, "--version"sv};
constexpr int kMostThreads = 256;
constexpr double kMostSeconds = 1e9;
constexpr int kMostHistoryMb = 1'000'000;

struct Arguments {
    std::string scene;
    SimulationOptions simulation;
    RunOptions run;
    ViewOptions view;
    TrainOptions train;
    SolveOptions solve;
    StudyOptions study;
    bool verify = false;
};

std::string parameterHelp() {
    std::string help = "PARAMETERS, for --set KEY=VALUE and a scene's \"params\":";
    for (const ParamInfo& info : paramTable()) {
        const std::string_view solver = info.group == ParamGroup::Both       ? "all solvers"
                                        : info.group == ParamGroup::Baseline ? "baseline"
                                        : info.group == ParamGroup::Exact    ? "exact"
                                                                             : "optimizer";
        help += fmt::format("\n  {}={}  ({}; {})\n      {}", info.key, paramText(info, {}), paramRangeText(info),
                            solver, info.help);
    }
    return help + "\n\n" + crowdSettingHelp();
}

/// CLI11's own range check lets NaN through.
std::string checkSeconds(const std::string& text) {
    double seconds = 0;
    if (CLI::detail::lexical_cast(text, seconds) && seconds >= 0 && seconds <= kMostSeconds) return "";
    return fmt::format("must be a time from 0 to {:g} s, not {}", kMostSeconds, inQuotes(text));
}

std::string checkPositive(const std::string& text) {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value > 0 && value < HUGE_VAL) return "";
    return fmt::format("must be a number above 0, not {}", inQuotes(text));
}

void addMachineFlags(CLI::App& command, SimulationOptions& options, const char* deviceHelp) {
    command.add_option("--device", options.device, deviceHelp)
        ->option_text("NAME")
        ->group("SIMULATION")
        ->transform(CLI::IsMember({"auto", "cpu", "cuda", "emulated"}, CLI::ignore_case));
    command.add_option("--threads", options.threads, "Threads for the physics (default: one for each core)")
        ->option_text("N")
        ->group("SIMULATION")
        ->check(CLI::Range(1, kMostThreads));
}

void addSimulationFlags(CLI::App& command, SimulationOptions& options) {
    const auto add = [&](const char* flag, auto& value, const char* form, const char* help) {
        return command.add_option(flag, value, help)->option_text(form)->group("SIMULATION");
    };
    add("--solver", options.solver, "NAME", "baseline, optimizer (the default) or exact");
    addMachineFlags(command, options, "auto (the default), cpu, cuda or emulated");
    add("--seconds", options.seconds, "T", "Time to simulate, instead of the scene's duration")->check(checkSeconds);
    add("--substeps", options.substeps, "N", "Least number of parts into which each step is divided");
    add("--iterations", options.iterations, "N", "Sweeps, for any solver");
    add("--trained-model", options.trainedModel, "FILE",
        "One from `jostle train`, instead of the scene's or the shipped one");
    add("--seed", options.seed, "N", "Vary masses and first velocities slightly (default: 0, which does not)")
        ->check(CLI::Range(0, kMostSeed));
    add("--set", options.settings, "KEY=VALUE", "Set a parameter from the list below; may be repeated")
        ->allow_extra_args(false)
        ->take_all();
    command.footer(parameterHelp());
}

CLI::Option* addSceneArgument(CLI::App& command, auto& scene, Arguments& arguments) {
    const auto setBase = [&arguments](const std::string& base) { arguments.simulation.floating = base == "floating"; };
    command
        .add_option_function<std::string>("--base", setBase,
                                          "Of a robot file: fixed or floating (default: as it suggests)")
        ->option_text("KIND")
        ->transform(CLI::IsMember({"fixed", "floating"}, CLI::ignore_case));
    return command.add_option("SCENE", scene, "A built-in scene's name, or a JSON, URDF or MJCF file")->type_name("");
}

void addWindowFlags(CLI::App& command, ViewOptions& options) {
    command.add_option("--screenshot", options.screenshot, "Draw the window into a file and exit; needs no display")
        ->option_text("OUT.png");
    command.add_option("--at", options.at, "Open at this simulated time")->option_text("SECONDS")->check(checkSeconds);
    command.add_option("--size", options.size, "The window's size in pixels")->option_text("WxH");
    command.add_option("--overlay", options.overlays, fmt::format("Show these: {}", fmt::join(overlayNames(), ", ")))
        ->option_text("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->take_all();
    command
        .add_option("--history-mb", options.historyMb,
                    fmt::format("Memory for the history, in MB; 0 turns it off (default: {})",
                                kDefaultHistoryBudget / kMegabyte))
        ->option_text("N")
        ->check(CLI::Range(0, kMostHistoryMb));
}

void addViewCommand(CLI::App& app, Arguments& arguments) {
    CLI::App& command = *app.add_subcommand("view", "Open the viewer (the default command)");
    addSceneArgument(command, arguments.view.scene, arguments);
    command.add_flag("--compare", arguments.view.compare, "Run both solvers side by side");
    addWindowFlags(command, arguments.view);
    addSimulationFlags(command, arguments.simulation);
}

void addReplayCommand(CLI::App& app, Arguments& arguments) {
    CLI::App& command = *app.add_subcommand("replay", "Play a recording in the viewer, or verify it");
    command.add_option("RECORDING", arguments.view.scene, "A file from `run --record` or the viewer")
        ->type_name("")
        ->required();
    CLI::Option* verify =
        command.add_flag("--verify", arguments.verify, "Simulate it again, and compare every frame; needs no display");
    addWindowFlags(command, arguments.view);
    for (const char* flag : {"--screenshot", "--at", "--size", "--overlay", "--history-mb"}) verify->excludes(flag);
    verify->option_text(" ");
    addMachineFlags(command, arguments.simulation,
                    "auto (the default; with --verify, the recording's), cpu, cuda or emulated");
}

void addRunCommand(CLI::App& app, Arguments& arguments) {
    CLI::App& command = *app.add_subcommand("run", "Simulate a scene and print its metrics");
    addSceneArgument(command, arguments.scene, arguments)->required();
    command.add_option("--trajectory", arguments.run.trajectory, "Write the bodies' states")->option_text("OUT.csv");
    command.add_option("--every", arguments.run.every, "Write every N-th step, and the last (default: 1)")
        ->option_text("N")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()));
    command.add_option("--record", arguments.run.record, "Write a recording, which `jostle replay` opens")
        ->option_text("OUT.jrec");
    CLI::Option* fclib =
        command
            .add_option("--fclib", arguments.run.fclib, "Write one step's contact problem, which `jostle solve` reads")
            ->option_text("OUT.hdf5");
    command
        .add_option("--fclib-step", arguments.run.fclibStep,
                    "Which: last (the default), or busiest for the most contacts")
        ->option_text("WHICH")
        ->transform(CLI::IsMember({"last", "busiest"}, CLI::ignore_case))
        ->needs(fclib);
    addSimulationFlags(command, arguments.simulation);
}

void addTrainCommand(CLI::App& app, TrainOptions& options) {
    constexpr int kMostCases = 10'000'000;
    CLI::App& command = *app.add_subcommand("train", "Train a model on finite-element impacts, or on your drop tests");
    command.add_option("--out", options.out, fmt::format("The model to write (default: {})", options.out))
        ->option_text("OUT.json");
    CLI::Option* seed =
        command.add_option("--seed", options.seed, fmt::format("Of the cases (default: {})", kDefaultSeed))
            ->option_text("N");
    CLI::Option* cases =
        command.add_option("--cases", options.cases, fmt::format("Impacts to solve (default: {})", kDefaultCases))
            ->option_text("N")
            ->check(CLI::Range(kLeastCases, kMostCases));
    command.add_option("--threads", options.threads, "Threads to use (default: one for each core)")
        ->option_text("N")
        ->check(CLI::Range(1, kMostThreads));
    CLI::Option* measurements =
        command.add_option("--measurements", options.measurements, "Only fit restitution to these drop tests")
            ->option_text("FILE.csv")
            ->excludes(seed, cases);
    command.add_option("--from", options.from, "The model that they go into (default: the shipped one)")
        ->option_text("MODEL.json")
        ->needs(measurements);
    command.footer("A run that was stopped goes on from OUT.json.progress when it is started again.");
}

void addSolveCommand(CLI::App& app, SolveOptions& options) {
    CLI::App& command = *app.add_subcommand("solve", "Solve an FCLIB problem with Coulomb's exact cone");
    const auto add = [&](const char* flag, auto& value, const char* form, const char* help) {
        return command.add_option(flag, value, help)->option_text(form);
    };
    command.add_option("PROBLEM", options.problem, "An HDF5 file, in local or global form")->type_name("")->required();
    add("--out", options.out, "SOLUTION.hdf5", "Write a copy of the problem, with its /solution");
    add("--method", options.method, "NAME", "auto (the default), gauss-seidel, newton, admm or interior-point");
    add("--tolerance", options.tolerance, "T", "On FCLIB's error (default: 1e-8)")->check(checkPositive);
    add("--iterations", options.iterations, "N", "Stop after this many (default: when the method gives up)")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()));
    add("--time-limit", options.timeLimit, "SECONDS", "Stop after this much processor time (default: 60)")
        ->check(checkPositive);
    command.add_flag("--curve", options.curve, "Print how the error fell");
}

void addStudyCommands(CLI::App& app, Arguments& arguments) {
    StudyOptions& options = arguments.study;
    CLI::App& suite = *app.add_subcommand("suite", "Run both solvers on 120 scenarios, and write a report");
    suite.add_flag("--quick", options.quick, "Only a short subset");
    suite.add_flag("--list", options.list, "Only list the scenarios");
    suite.add_option("--only", options.only, "Scenarios, or spheres, boxes, chains, crowd, arm, piles or clusters")
        ->option_text("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->take_all();
    CLI::App& sweep = *app.add_subcommand("sweep", "Run a scene over a grid of parameters and seeds");
    addSceneArgument(sweep, arguments.scene, arguments)->required();
    sweep.add_option("--vary", options.vary, "A key of --set, or iterations, and its values; may be repeated")
        ->option_text("KEY=A,B,...")
        ->allow_extra_args(false)
        ->take_all();
    sweep.add_option("--seeds", options.seeds, "Run each setting with each of these, as in 0-9,20")
        ->option_text("LIST");
    CLI::App& merge = *app.add_subcommand("merge", "Write the report of a suite or a sweep from its shards");
    merge.add_option("SHARDS", options.shardFiles, "Their .jsonl files")->type_name("")->required()->take_all();
    for (CLI::App* command : {&suite, &sweep, &merge}) {
        command
            ->add_option("--report", options.report,
                         "With OUT.csv and OUT.json (default: jostle-suite.html or jostle-sweep.html)")
            ->option_text("OUT.html");
        if (command == &merge) continue;
        command->add_option("--shard", options.shard, "Run one part (default: by a Slurm array's task or an MPI rank)")
            ->option_text("I/N");
        command->add_flag("--restart", options.restart, "Discard the runs that an earlier attempt left");
        addSimulationFlags(*command, arguments.simulation);
        command->get_option("--threads")->description("Runs at a time (default: one for each core)");
    }
}

void addCommands(CLI::App& app, Arguments& arguments) {
    // As with most programs, the last of two equal flags counts, so that a wrapper's choices can be overridden.
    app.option_defaults()->take_last();
    app.get_formatter()->enable_footer_formatting(false);
    app.set_version_flag("--version", "jostle " JOSTLE_VERSION);
    app.require_subcommand(1);
    addViewCommand(app, arguments);
    app.add_subcommand("scenes", "List the built-in scenes");
    app.add_subcommand("schema", "Print the JSON Schema of scene files, for editors");
    addSceneArgument(*app.add_subcommand("info", "Count the parts of a scene or a recording, and list its warnings"),
                     arguments.scene, arguments)
        ->required();
    addRunCommand(app, arguments);
    for (CLI::App* command : {app.add_subcommand("check", "Simulate a scene and evaluate its expectations"),
                              app.add_subcommand("compare", "Run both solvers on a scene and print their metrics")}) {
        addSceneArgument(*command, arguments.scene, arguments)->required();
        addSimulationFlags(*command, arguments.simulation);
    }
    addReplayCommand(app, arguments);
    addTrainCommand(app, arguments.train);
    addSolveCommand(app, arguments.solve);
    addStudyCommands(app, arguments);
    for (CLI::App* command : app.get_subcommands({})) {
        const std::string notes = command->get_footer();
        command->footer(notes + (notes.empty() ? "" : "\n\n") + examplesOf(command->get_name()));
    }
    app.usage("jostle [COMMAND] [SCENE] [OPTIONS]");
    app.footer(parameterHelp() + "\n\n" + examplesOf({}) +
               "\n\n`jostle COMMAND --help` has a command's options and examples.\n"
               "Exit status: 0 done, 1 a check failed, a solve did not converge or the simulation blew up,\n"
               "2 bad input or usage, or a file that cannot be written.");
}

bool among(std::span<const std::string_view> list, std::string_view word) { return std::ranges::count(list, word) > 0; }

/// Throws InputError for a first word that is no scene, and looks like a command.
void refuseUnknownCommand(const std::string& word) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(word, ignored)) return;
    if (std::ranges::count(builtinScenes(), word, &BuiltinScene::name) > 0) return;
    if (const std::string suggestion = didYouMean(word, kCommands); !suggestion.empty()) {
        throw InputError(fmt::format("{} is no command, file or built-in scene.{}", inQuotes(word), suggestion));
    }
}

/// Brings the command in front of any flags. Where none is named, it is `view`.
void putCommandFirst(std::vector<std::string>& words) {
    if (!words.empty()) {
        if (words[0] == "help") words[0] = "--help";
        const auto command = std::ranges::find_first_of(words, kCommands);
        if (command != words.end() && (command == words.begin() || words[0].starts_with('-'))) {
            std::rotate(words.begin(), command, command + 1);
            return;
        }
        if (among(kProgramFlags, words[0])) return;
        if (!words[0].starts_with('-')) refuseUnknownCommand(words[0]);
    }
    words.insert(words.begin(), "view");
}

ExitStatus dispatch(const std::string& command, const Arguments& arguments) {
    if (command == "scenes") return scenesCommand();
    if (command == "schema") {
        printText(embeddedSchema("scene.schema.json"));
        return ExitStatus::Done;
    }
    if (command == "train") return trainCommand(arguments.train);
    if (command == "info") return infoCommand(arguments.scene, arguments.simulation.floating);
    if (command == "solve") return solveCommand(arguments.solve);
    arguments.simulation.check();
    if (command == "suite") return suiteCommand(arguments.simulation, arguments.study);
    if (command == "sweep") return sweepCommand(arguments.scene, arguments.simulation, arguments.study);
    if (command == "merge") return mergeCommand(arguments.study);
    if (command == "run") return runCommand(arguments.scene, arguments.simulation, arguments.run);
    if (command == "check") return checkCommand(arguments.scene, arguments.simulation);
    if (command == "compare") return compareCommand(arguments.scene, arguments.simulation);
    if (arguments.verify) return verifyCommand(*arguments.view.scene, arguments.simulation);
    if (command == "replay") return replayCommand(arguments.simulation, arguments.view);
    return viewCommand(arguments.simulation, arguments.view);
}

ExitStatus parseAndRun(std::vector<std::string> words) {
    putCommandFirst(words);
    const std::string command = words[0];
    Arguments arguments;
    CLI::App app("A sandbox for contact physics: sequential impulses against a contact-force optimizer.", "jostle");
    addCommands(app, arguments);
    try {
        std::ranges::reverse(words);  // CLI11 takes them from the back.
        app.parse(words);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        printText(text.str());
        return ExitStatus::Done;
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}. `jostle {} --help` lists the options.", error.what(), command));
    }
    return dispatch(command, arguments);
}

ExitStatus runAndReport(std::vector<std::string> arguments) {
    try {
        return parseAndRun(std::move(arguments));
    } catch (const std::bad_alloc&) {
        printMessage("out of memory.");
        return ExitStatus::Failed;
    } catch (const std::exception& error) {
        printMessage(error.what());
        return ExitStatus::BadInput;
    }
}

}  // namespace

ExitStatus runCommandLine(std::vector<std::string> arguments) {
    handleSignals();
    const ExitStatus status = runAndReport(std::move(arguments));
    endIfInterrupted();
    return status;
}

}  // namespace jostle::app
