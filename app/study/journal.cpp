#include "app/study/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "app/commands/output.h"
#include "engine/io/text_file.h"

namespace jostle::app {
namespace {

constexpr std::string_view kFormat = "jostle runs";
constexpr int kVersion = 1;
constexpr std::size_t kMostNamed = 20;

std::string lineOf(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

std::string headLine(const Study& study) {
    const StudyHead& head = study.head;
    return lineOf({{"format", kFormat},
                   {"version", kVersion},
                   {"kind", head.kind},
                   {"command", head.command},
                   {"inputs", head.inputs},
                   {"build", head.build},
                   {"commit", head.commit},
                   {"runs", head.runCount},
                   {"shard", study.shard.text()},
                   {"shard_runs", study.shardRunCount}});
}

std::string runLine(const RunResult& run) {
    Json json{{"run", run.index},
              {"scene", run.scene},
              {"solver", run.solver},
              {"labels", Json::object()},
              {"steps", run.steps},
              {"blown_up", run.blownUp ? Json(*run.blownUp) : Json()},
              {"state_hash", run.stateHash},
              {"machine", run.machine}};
    for (const auto& [key, value] : run.labels) json["labels"][key] = value;
    for (std::size_t i = 0; i < run.figures.size(); ++i) json[figureTable()[i].key] = run.figures[i];
    return lineOf(json);
}

Study readHead(const Json& json) {
    if (!json.is_object() || json.value("format", "") != kFormat) {
        throw InputError("this is no file of runs from `jostle suite` or `jostle sweep`.");
    }
    if (json.at("version") != kVersion) {
        throw InputError(
            fmt::format("it has version {}, and this program reads {}.", json["version"].dump(), kVersion));
    }
    if (json.at("kind") != "suite" && json.at("kind") != "sweep") throw InputError("its kind is unknown.");
    return {
        {json.at("kind"), json.at("command"), json.at("inputs"), json.at("build"), json.at("commit"), json.at("runs")},
        chooseShard(json.at("shard").get<std::string>(), [](const char*) { return nullptr; }),
        json.at("shard_runs"),
        {}};
}

RunResult readRun(const Json& json) {
    RunResult run{json.at("run"),        json.at("scene"),  json.at("solver"), {}, json.at("steps"), {},
                  json.at("state_hash"), json.at("machine")};
    for (const auto& item : json.at("labels").items()) run.labels.emplace_back(item.key(), item.value());
    if (!json.at("blown_up").is_null()) run.blownUp = json["blown_up"].get<std::string>();
    for (const FigureInfo& info : figureTable()) {
        const Json& figure = json.at(info.key);
        run[info.figure] = figure.is_null() ? NAN : figure.get<double>();
    }
    return run;
}

/// Returns false, and leaves them alone, if a run with its index is there.
bool insertInOrder(std::vector<RunResult>& runs, RunResult run) {
    const auto place = std::ranges::lower_bound(runs, run.index, {}, &RunResult::index);
    if (place != runs.end() && place->index == run.index) return false;
    runs.insert(place, std::move(run));
    return true;
}

/// A last line without its end was cut short by an interruption, and is left out.
Study readJournal(const std::string& path, std::string_view text) {
    std::optional<Study> study;
    int number = 1;
    try {
        for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
            const Json json = Json::parse(text.substr(0, end), nullptr, false);
            if (text.find_first_not_of(" \t\r") == end) {
                // An editor or a transfer may add blank lines.
            } else if (!study) {
                study = readHead(json);
            } else if (RunResult run = readRun(json); run.index < 0 || run.index >= study->head.runCount ||
                                                      !insertInOrder(study->runs, std::move(run))) {
                throw InputError("the run is repeated, or no part of the study.");
            }
            ++number;
        }
        return study ? std::move(*study) : readHead({});
    } catch (const Json::exception&) {
        throw InputError(fmt::format("{}:{}: the line is damaged.", path, number));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}:{}: {}", path, number, error.what()));
    }
}

/// The last has two names.
std::string nameAt(int place, int count) {
    return fmt::format("{}/{}{}", place + 1, count, place + 1 == count ? fmt::format(" (or 0/{})", count) : "");
}

void findMissing(const std::map<int, std::string>& sources, int count, std::vector<std::string>& faults) {
    std::vector<std::string> names;
    for (int place = 0; place < count && names.size() < kMostNamed; ++place) {
        if (!sources.contains(place)) names.push_back(nameAt(place, count));
    }
    if (names.empty()) return;
    const std::size_t more = count - sources.size() - names.size();
    faults.push_back(
        fmt::format("missing: shard {}{}.", fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : ""));
}

}  // namespace

std::string StudyHead::objectionTo(const StudyHead& other) const {
    if (other.build != build) return fmt::format("comes from another build, {:?} and not {:?}", other.build, build);
    // As a file holds them, where a path that is not UTF-8 has been mended.
    if (lineOf(other.command) != lineOf(command) || other.runCount != runCount) {
        return fmt::format("has other settings, {:?} and not {:?}", other.command, command);
    }
    return other.inputs == inputs ? "" : "was run on a scene or a trained model whose files had other contents";
}

Journal::Journal(std::string path, Study study, bool restart)
    : path_(std::move(path)),
      study_(std::move(study)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE)) {
    if (descriptor_ < 0) fail();
    try {
        takeUp(restart);
    } catch (...) {
        close(descriptor_);
        throw;
    }
}

Journal::~Journal() { close(descriptor_); }

void Journal::takeUp(bool restart) {
    // Some cluster file systems have no locks, which is no reason to stop.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw InputError(
            fmt::format("{}: another process is writing it. Give each its own --report or --shard.", path_));
    }
    std::string text = restart ? "" : readFile(path_);
    if (!text.empty()) {
        try {
            Study found = readJournal(path_, text);
            std::string objection = study_.head.objectionTo(found.head);
            if (found.shard.text() != study_.shard.text()) objection = "holds shard " + found.shard.text();
            if (!objection.empty() && !found.runs.empty()) throw InputError(fmt::format("{} {}.", path_, objection));
            study_.runs = std::move(found.runs);
        } catch (const InputError& error) {
            throw InputError(
                fmt::format("{} --restart discards it, and another --report leaves it alone.", error.what()));
        }
    }
    const std::size_t kept = study_.runs.empty() ? 0 : text.rfind('\n') + 1;
    if (ftruncate(descriptor_, static_cast<off_t>(kept)) != 0) fail();
    if (kept == 0) append(headLine(study_));
}

void Journal::add(RunResult run) {
    append(runLine(run));
    insertInOrder(study_.runs, std::move(run));
}

void Journal::append(std::string_view line) {
    while (!line.empty()) {
        const ssize_t written = write(descriptor_, line.data(), line.size());
        if (written < 0 && errno != EINTR) fail();
        if (written > 0) line.remove_prefix(written);
    }
}

void Journal::remove() { unlink(path_.c_str()); }

void Journal::fail() const {
    throw InputError(fmt::format("{}: cannot write the file: {}.", path_, std::generic_category().message(errno)));
}

Study mergeJournals(std::span<const std::string> paths) {
    std::vector<std::string> faults;
    std::map<int, std::string> sources;
    Study whole;
    int count = 0;
    for (const std::string& path : paths) {
        std::string text = readTextFile(path);
        if (Json::accept(text.substr(text.rfind('\n') + 1))) text += '\n';  // The last line is whole but for its end.
        Study part = readJournal(path, text);
        if (count == 0) std::tie(whole.head, count) = std::tie(part.head, part.shard.count);
        const std::string shard = part.shard.text();
        if (const std::string objection = whole.head.objectionTo(part.head); !objection.empty()) {
            faults.push_back(fmt::format("{} {} as in {}.", path, objection, paths[0]));
        } else if (part.shard.count != count) {
            faults.push_back(fmt::format("{} is shard {}, but {} is one of {}.", path, shard, paths[0], count));
        } else if (const auto [first, isNew] = sources.emplace(part.shard.place(), path); !isNew) {
            faults.push_back(
                fmt::format("repeated: shard {}, in {} and in {}.", nameAt(first->first, count), first->second, path));
        } else if (std::ssize(part.runs) != part.shardRunCount) {
            faults.push_back(
                fmt::format("unfinished: shard {} in {} has {} of its {} runs. Its command goes on from there.", shard,
                            path, part.runs.size(), part.shardRunCount));
        } else {
            std::ranges::move(part.runs, std::back_inserter(whole.runs));
        }
    }
    findMissing(sources, count, faults);
    std::ranges::sort(whole.runs, {}, &RunResult::index);
    const bool eachOnce = std::ranges::adjacent_find(whole.runs, {}, &RunResult::index) == whole.runs.end();
    if (faults.empty() && (!eachOnce || whole.runs.empty() || std::ssize(whole.runs) != whole.head.runCount)) {
        faults.push_back(fmt::format("they do not hold each of the {} runs once.", whole.head.runCount));
    }
    if (!faults.empty()) throw InputError(fmt::format("cannot merge the shards:\n  {}", fmt::join(faults, "\n  ")));
    whole.shardRunCount = whole.head.runCount;
    return whole;
}

}  // namespace jostle::app
