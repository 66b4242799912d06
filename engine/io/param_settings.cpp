#include "engine/io/param_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/io/names.h"
#include "engine/io/scene.h"

namespace jostle {
namespace {

bool isSwitch(const ParamInfo& info) { return std::holds_alternative<bool Params::*>(info.field); }
bool isWhole(const ParamInfo& info) { return std::holds_alternative<int Params::*>(info.field); }

SolverKind parseSolver(std::string_view text) {
    std::vector<std::string_view> known;
    for (const SolverKind solver : kSolvers) {
        if (sameWord(text, name(solver))) return solver;
        known.push_back(name(solver));
    }
    throw InputError(fmt::format("the solver must be baseline, optimizer or exact, not {}.{}", inQuotes(text),
                                 didYouMean(text, known)));
}

std::optional<double> parseSwitch(std::string_view text) {
    const std::string word = folded(text);
    if (word == "on" || word == "true" || word == "yes" || text == "1") return 1;
    if (word == "off" || word == "false" || word == "no" || text == "0") return 0;
    return std::nullopt;
}

/// A choice that has "off" and "on" takes a switch's other words for them too.
std::optional<double> parseChoice(std::string_view text, std::span<const std::string_view> choices) {
    if (const auto on = parseSwitch(text)) text = *on != 0 ? "on" : "off";
    const auto choice = std::ranges::find_if(choices, [&](std::string_view word) { return sameWord(word, text); });
    return choice != choices.end() ? std::optional<double>(choice - choices.begin()) : std::nullopt;
}

}  // namespace

std::optional<double> parseSetting(std::string_view text, double min, double max, bool whole) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool isNumber = error == std::errc{} && end == text.data() + text.size();
    const bool fits = value >= min && value <= max && (!whole || value == std::round(value));
    return isNumber && fits ? std::optional(value) : std::nullopt;
}

std::string rangeText(double min, double max, std::string_view unit) {
    return fmt::format("{} to {}{}{}", min, max, unit.empty() ? "" : " ", unit);
}

std::vector<std::string_view> paramKeys() {
    std::vector<std::string_view> keys{"solver"};
    for (const ParamInfo& info : paramTable()) keys.push_back(info.key);
    return keys;
}

void setParam(Params& params, std::string_view key, std::string_view value) {
    if (sameWord(key, "solver")) {
        params.solver = parseSolver(value);
        return;
    }
    const auto table = paramTable();
    const auto info = std::ranges::find_if(table, [&](const ParamInfo& row) { return sameWord(row.key, key); });
    if (info == table.end()) {
        throw InputError(fmt::format("there is no parameter {}.{} `jostle --help` lists them all.", inQuotes(key),
                                     didYouMean(key, paramKeys())));
    }
    const std::optional<double> number = !info->choices.empty() ? parseChoice(value, info->choices)
                                         : isSwitch(*info) ? parseSwitch(value)
                                                           : parseSetting(value, info->min, info->max, isWhole(*info));
    if (!number) {
        const std::string_view kind = info->isWord() ? "" : isWhole(*info) ? "a whole number from " : "a number from ";
        throw InputError(
            fmt::format("{} must be {}{}, not {}.", info->key, kind, paramRangeText(*info), inQuotes(value)));
    }
    info->set(params, *number);
}

std::string paramText(const ParamInfo& info, const Params& params) {
    if (info.isWord()) return std::string(info.wordFor(info.get(params)));
    return fmt::format("{}", info.get(params));
}

std::string paramRangeText(const ParamInfo& info) {
    if (isSwitch(info)) return "on or off";
    if (const auto words = info.choices; !words.empty()) {
        return fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
    }
    return rangeText(info.min, info.max, info.unit);
}

}  // namespace jostle
