#include "engine/learn/model_file.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/io/names.h"
#include "engine/io/reader/values.h"

namespace jostle {

std::string_view embeddedModel(std::string_view name);

namespace {

using Json = nlohmann::ordered_json;
using namespace reader;

constexpr std::string_view kFormat = "jostle model";
constexpr std::array<std::string_view, 2> kSources{"finite elements", "drop tests"};
constexpr Range kCount{0, 1e9, ""}, kSeed{0, UINT32_MAX, ""}, kSpeed{0, 1e9, "m/s"};
constexpr Range kFriction{0, 1e6, ""}, kDensity{1e-9, 1e18, "kg/m^3"};

/// Objects have a line for each member, and lists of objects or lists one for each element, so that two models differ
/// line by line.
std::string layOut(const Json& value, const std::string& indent) {
    const bool isTable = value.is_array() && !value.empty() && value[0].is_structured();
    if (!isTable && !value.is_object()) return value.dump();
    const std::string inner = indent + "  ";
    std::string text;
    for (auto item = value.begin(); item != value.end(); ++item) {
        text += (text.empty() ? "\n" : ",\n") + inner;
        text += isTable ? item->dump() : Json(item.key()).dump() + ": " + layOut(*item, inner);
    }
    return (isTable ? "[" : "{") + text + "\n" + indent + (isTable ? "]" : "}");
}

Json toJson(const RestitutionTable& table) {
    Json presets = Json::array(), pairs = Json::array();
    for (const Preset& preset : table.presets) {
        Json& entry = presets.emplace_back(Json{{"name", preset.name}});
        if (preset.friction) entry["friction"] = *preset.friction;
        if (preset.density) entry["density"] = *preset.density;
    }
    for (const PairLaw& pair : table.pairs) {
        pairs.push_back({{"materials", Json::array({pair.a, pair.b})},
                         {"speeds", {pair.law.slowest, pair.law.fastest}},
                         {"weights", pair.law.weights},
                         {"source", kSources[pair.measured ? 1 : 0]},
                         {"samples", pair.samples},
                         {"error", pair.error}});
    }
    return {{"presets", presets}, {"pairs", pairs}};
}

PairLaw readPair(const JsonField& field, const RestitutionTable& table) {
    field.expectKeys({"materials", "speeds", "weights", "source", "samples", "error"});
    const auto ends = field.require("materials").elements(2, R"(["name", "name"])");
    const auto nameAt = [&](int end) {
        return table.presets[readChoice(ends[end], "preset", table.presetNames())].name;
    };
    PairLaw pair{nameAt(0), nameAt(1)};
    if (table.findPair(pair.a, pair.b) != nullptr) {
        field.fail("duplicate pair: an earlier entry has the same two materials.");
    }
    const auto speeds = field.require("speeds").elements(2, "[slowest, fastest]");
    pair.law.slowest = speeds[0].number(kSpeed);
    pair.law.fastest = speeds[1].number({pair.law.slowest, kSpeed.max, kSpeed.unit});
    const auto weights = field.require("weights").elements(RestitutionLaw::kTerms, "[w0, ..., w7]");
    std::ranges::transform(weights, pair.law.weights.begin(), [](const JsonField& w) { return w.number(kSigned); });
    if (const auto source = field.find("source")) pair.measured = readChoice(*source, "source", kSources) == 1;
    readNumber(field, "samples", kCount, pair.samples);
    readNumber(field, "error", kCount, pair.error);
    return pair;
}

RestitutionTable readRestitution(const JsonField& section) {
    section.expectKeys({"presets", "pairs"});
    RestitutionTable table;
    for (const JsonField& field : section.require("presets").elements()) {
        field.expectKeys({"name", "friction", "density"});
        const JsonField name = field.require("name");
        Preset preset{lowerCase(name.string())};
        if (folded(preset.name).empty()) name.fail("a preset needs a name.");
        const auto alike = [&](const Preset& other) { return sameWord(other.name, preset.name); };
        if (std::ranges::any_of(table.presets, alike)) name.fail("duplicate name: an earlier preset has it.");
        readNumber(field, "friction", kFriction, preset.friction);
        readNumber(field, "density", kDensity, preset.density);
        table.presets.push_back(std::move(preset));
    }
    for (const JsonField& field : section.require("pairs").elements()) table.pairs.push_back(readPair(field, table));
    return table;
}

Json toJson(const PriorWeights& weights) {
    Json section = Json::object();
    for (int i = 0; i < kPriorFeatures; ++i) section[kPriorFeatureNames[i]] = weights[i];
    return section;
}

/// A feature that it does not name has no weight.
PriorWeights readPrior(const JsonField& section) {
    section.expectKeys(kPriorFeatureNames);
    PriorWeights weights{};
    for (int i = 0; i < kPriorFeatures; ++i) {
        readNumber(section, kPriorFeatureNames[i], {-kLargestPriorWeight, kLargestPriorWeight, ""}, weights[i]);
    }
    return weights;
}

void checkFormat(const JsonField& root) {
    const auto format = root.type() == JsonValue::Type::Object ? root.find("format") : std::nullopt;
    if (!format || !sameWord(format->string(), kFormat)) {
        root.fail(
            fmt::format(R"(this is no trained model: it lacks "format": "{}". `jostle train` writes one.)", kFormat));
    }
    checkVersion(root.require("version"), kModelVersion);
}

}  // namespace

std::string writeModel(const TrainedModel& model) {
    const Json root{{"format", kFormat},    {"version", kModelVersion},     {"seed", model.seed},
                    {"cases", model.cases}, {"prior", toJson(model.prior)}, {"restitution", toJson(model.restitution)}};
    return layOut(root, "") + "\n";
}

TrainedModel readModel(const std::string& fileName, std::string text, std::vector<std::string>& warnings) {
    const JsonDocument document(fileName, std::move(text));
    const JsonField root(document, warnings);
    checkFormat(root);
    root.expectKeys({"format", "version", "seed", "cases", "prior", "restitution"});
    TrainedModel model;
    readNumber(root, "seed", kSeed, model.seed);
    readNumber(root, "cases", kCount, model.cases);
    if (const auto prior = root.find("prior")) model.prior = readPrior(*prior);
    model.restitution = readRestitution(root.require("restitution"));
    return model;
}

const std::shared_ptr<const TrainedModel>& shippedModel() {
    static const auto shipped = [] {
        std::vector<std::string> warnings;
        return std::make_shared<const TrainedModel>(
            readModel("the shipped model", std::string(embeddedModel("model.json")), warnings));
    }();
    return shipped;
}

}  // namespace jostle
