#include <fmt/format.h>

#include <set>

#include "engine/io/reader/parts.h"
#include "engine/learn/model_file.h"
#include "engine/learn/presets.h"

namespace jostle::reader {
namespace {

constexpr Range kFriction{0, 1e6, ""}, kResistance{0, 1e6, "m"};

/// Into a Material or a MaterialPair.
void readSurface(const JsonField& field, auto& surface) {
    readNumber(field, "friction", kFriction, surface.friction);
    readNumber(field, "restitution", kShare, surface.restitution);
    readNumber(field, "rolling_resistance", kResistance, surface.rollingResistance);
    readNumber(field, "spinning_resistance", kResistance, surface.spinningResistance);
}

Material readMaterial(const JsonField& field, const RestitutionTable& table) {
    field.expectKeys({"preset", "friction", "restitution", "rolling_resistance", "spinning_resistance"});
    Material material;
    if (const auto preset = field.find("preset")) {
        material = materialOf(table.presets[readChoice(*preset, "preset", table.presetNames())]);
    }
    material.name = field.key();
    material.restitutionStated = field.find("restitution").has_value();
    readSurface(field, material);
    return material;
}

void readPairs(const JsonField& root, const NameTable& names, Model& model) {
    std::set<std::pair<int, int>> seen;
    for (const JsonField& field : root.list("material_pairs")) {
        field.expectKeys({"materials", "friction", "restitution", "rolling_resistance", "spinning_resistance"});
        const JsonField both = field.require("materials");
        const auto ends = both.elements(2, R"(["name", "name"])");
        MaterialPair pair{names.resolve(ends[0]), names.resolve(ends[1])};
        if (!seen.emplace(std::min(pair.a, pair.b), std::max(pair.a, pair.b)).second) {
            both.fail("duplicate pair: an earlier entry has the same two materials.");
        }
        readSurface(field, pair);
        model.materialPairs.push_back(pair);
    }
}

}  // namespace

void readTrainedModel(const JsonField& root, const std::filesystem::path& folder, const FileSource& files,
                      Scene& scene) {
    scene.model.trained = shippedModel();
    const auto field = root.find("trained_model");
    if (!field) return;
    const std::string path = findFile(folder, field->string()).string();
    if (!isFile(path, files)) field->fail(fmt::format("{}: no such file.", path));
    scene.model.trained =
        std::make_shared<const TrainedModel>(readModel(path, readTextFile(path, files), scene.warnings));
}

NameTable readMaterials(const JsonField& root, Model& model) {
    NameTable names("material");
    if (const auto materials = root.find("materials")) {
        for (const JsonField& field : materials->members()) {
            names.add(field.key(), static_cast<int>(model.materials.size()));
            model.materials.push_back(readMaterial(field, model.trained->restitution));
        }
    }
    names.add(model.materials[0].name, 0);
    readPairs(root, names, model);
    return names;
}

}  // namespace jostle::reader
