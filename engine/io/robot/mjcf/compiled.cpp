#include "engine/io/robot/mjcf/compiled.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <mujoco/mujoco.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <sstream>

#include "engine/io/input_error.h"
#include "engine/io/isolated.h"
#include "engine/io/names.h"
#include "engine/io/packing.h"

namespace jostle::robot {
namespace {

struct Written {
    int type, id, line;
};

/// What comes back from the child. Lists have one entry on each line.
struct Outcome {
    std::string model, warnings, missingMeshes;
    std::vector<Written> lines;

    void visitFields(auto& packing) { packing(model, warnings, missingMeshes, lines); }
};

/// What stands between two marks, or nothing.
std::string between(std::string_view text, std::string_view before, std::string_view after) {
    const std::size_t start = text.find(before);
    if (start == std::string_view::npos) return "";
    text.remove_prefix(start + before.size());
    return std::string(text.substr(0, text.find_first_of(after)));
}

int lineIn(std::string_view text) {
    return static_cast<int>(std::strtol(between(text, "line ", "\n").c_str(), nullptr, 10));
}

std::string missingFileIn(std::string_view error) { return between(error, "Error opening file '", "'"); }

/// MuJoCo's own handler prints, writes a log file, and ends the process.
void throwOnError(const mjLogMessage* message) {
    if (message->level == mjLOG_ERROR) throw InputError(message->subject);
}

void silenceOutput() {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
}

/// A model that names a plugin cannot be compiled or loaded without it. They lie in `bin`, beside the library's folder.
void prepareLibrary() {
    mju_setLogHandler(throwOnError);
    Dl_info library{};
    if (dladdr(mj_versionString(), &library) == 0) return;
    const auto folder = std::filesystem::path(library.dli_fname).parent_path() / "../bin/mujoco_plugin";
    mj_loadAllPluginLibraries(folder.c_str(), nullptr);
}

std::vector<mjsElement*> elementsOf(mjSpec& spec, mjtObj type) {
    std::vector<mjsElement*> elements;
    for (mjsElement* each = mjs_firstElement(&spec, type); each != nullptr; each = mjs_nextElement(&spec, each)) {
        elements.push_back(each);
    }
    return elements;
}

/// A missing or odd texture would stop the compiler. Each becomes a speck of one colour, and keeps its name.
void flattenTextures(mjSpec& spec) {
    for (mjsElement* element : elementsOf(spec, mjOBJ_TEXTURE)) {
        mjsTexture& texture = *mjs_asTexture(element);
        for (int i = 0; i < 3; ++i) {
            if (texture.builtin != mjBUILTIN_FLAT) texture.rgb1[i] = (texture.rgb1[i] + texture.rgb2[i]) / 2;
            texture.rgb2[i] = texture.rgb1[i];
        }
        texture.builtin = mjBUILTIN_FLAT;
        texture.mark = mjMARK_NONE;
        texture.width = texture.height = 1;
        texture.nchannel = 3;
        texture.gridsize[0] = texture.gridsize[1] = 1;
        const std::filesystem::path file = mjs_getString(texture.file);
        if (*mjs_getString(mjs_getName(element)) == 0 && !file.empty()) mjs_setName(element, file.stem().c_str());
        mjs_setString(texture.file, "");
        for (int side = 0; side < std::ssize(*texture.cubefiles); ++side)
            mjs_setInStringVec(texture.cubefiles, side, "");
    }
    for (mjsElement* skin : elementsOf(spec, mjOBJ_SKIN)) mjs_delete(&spec, skin);
}

/// Returns false if no mesh has this file, or if a geom collides by it.
bool dropVisualMesh(mjSpec& spec, const std::string& path) {
    for (mjsElement* mesh : elementsOf(spec, mjOBJ_MESH)) {
        const std::filesystem::path file = mjs_getString(mjs_asMesh(mesh)->file);
        if (file.empty() || !("/" + path).ends_with(("/" / file).lexically_normal().string())) continue;
        const std::string given = mjs_getString(mjs_getName(mesh)), name = given.empty() ? file.stem().string() : given;
        std::vector<mjsElement*> users = elementsOf(spec, mjOBJ_GEOM);
        std::erase_if(users, [&](mjsElement* geom) { return mjs_getString(mjs_asGeom(geom)->meshname) != name; });
        const auto collides = [](mjsElement* geom) {
            return (mjs_asGeom(geom)->contype | mjs_asGeom(geom)->conaffinity) != 0;
        };
        if (std::ranges::any_of(users, collides)) return false;
        for (mjsElement* geom : users) mjs_delete(&spec, geom);
        return mjs_delete(&spec, mesh) == 0;
    }
    return false;
}

std::vector<Written> linesOf(mjSpec& spec) {
    std::vector<Written> lines;
    const auto add = [&](mjtObj type, auto as) {
        for (mjsElement* element : elementsOf(spec, type)) {
            lines.push_back({type, mjs_getId(element), lineIn(mjs_getString(as(element)->info))});
        }
    };
    add(mjOBJ_BODY, mjs_asBody);
    add(mjOBJ_JOINT, mjs_asJoint);
    add(mjOBJ_GEOM, mjs_asGeom);
    add(mjOBJ_ACTUATOR, mjs_asActuator);
    add(mjOBJ_TENDON, mjs_asTendon);
    add(mjOBJ_EQUALITY, mjs_asEquality);
    return lines;
}

/// Runs in the child, whose end frees all that it allocates.
Outcome compile(const XmlFile& file) {
    silenceOutput();
    mjVFS decoded;
    mj_defaultVFS(&decoded);
    const std::string path = std::filesystem::absolute(file.path()).lexically_normal().string();
    mj_addBufferVFS(&decoded, path.c_str(), file.text().data(), static_cast<int>(file.text().size()));

    Outcome outcome;
    std::vector<std::string> missing;
    for (;;) {
        std::array<char, 2048> error{};
        // MuJoCo picks its parser by the name's extension, unless it is told.
        mjSpec* spec = mj_parse(path.c_str(), "text/xml", &decoded, error.data(), error.size());
        if (spec == nullptr) throw InputError(error.data());
        flattenTextures(*spec);
        for (const std::string& each : missing) {
            if (!dropVisualMesh(*spec, each)) throw InputError(fmt::format("Error opening file '{}'", each));
        }
        spec->compiler.fusestatic = false;
        if (const mjModel* model = mj_compile(spec, &decoded)) {
            outcome.model.resize(mj_sizeModel(model));
            mj_saveModel(model, nullptr, outcome.model.data(), static_cast<int>(outcome.model.size()));
            // If loading it crashes, it should do so here.
            mj_deleteModel(mj_loadModelBuffer(outcome.model.data(), static_cast<int>(outcome.model.size())));
            outcome.lines = linesOf(*spec);
            for (int i = 0; i < mjs_numWarnings(spec); ++i)
                outcome.warnings += mjs_getWarning(spec, i) + std::string("\n");
            return outcome;
        }
        const std::string absent = missingFileIn(mjs_getError(spec));
        if (absent.empty() || std::ranges::count(missing, absent) > 0) throw InputError(mjs_getError(spec));
        missing.push_back(absent);
        outcome.missingMeshes += absent + '\n';
        mj_deleteSpec(spec);
    }
}

[[noreturn]] void explain(const std::string& error, const MjcfSurvey& survey) {
    const std::string name = between(error, "Element name '", "'") + between(error, "Element '", "'");
    const Place place = survey.placeOf("", name, lineIn(error));
    if (const std::string absent = missingFileIn(error); !absent.empty()) {
        refuse(
            survey.placeOfAsset(absent).value_or(place),
            fmt::format(R"({} was not found. Put it there, or correct its name or the compiler's "meshdir".)", absent));
    }
    std::string cause = error.substr(0, error.find("\nElement"));
    for (const std::string_view preamble : {"XML Error: ", "Error: "}) {
        if (cause.starts_with(preamble)) cause.erase(0, preamble.size());
    }
    std::ranges::replace(cause, '\n', ' ');
    cause.erase(cause.find_last_not_of(" .") + 1);
    refuse(place, fmt::format("MuJoCo {} refuses this: {}{}.{}", mj_versionString(), cause,
                              name.empty() ? "" : ", in " + inQuotes(name),
                              cause.find("unrecognized") == std::string::npos
                                  ? ""
                                  : " If it is not misspelt, it is old MJCF that MuJoCo no longer reads: remove it."));
}

}  // namespace

CompiledMjcf::CompiledMjcf(XmlFile& file, Notes& notes) : survey_(file, notes) {
    static std::once_flag prepared;
    std::call_once(prepared, prepareLibrary);
    std::optional<std::string> bytes;
    try {
        bytes = runIsolated([&] {
            Packer packer;
            compile(file).visitFields(packer);
            return std::move(packer.bytes);
        });
    } catch (const InputError& error) {
        explain(error.what(), survey_);
    }
    if (!bytes)
        refuse({file.path()}, "MuJoCo's compiler crashed on this file or one of its meshes, or did not finish.");
    Outcome outcome;
    Unpacker unpacker{*bytes};
    outcome.visitFields(unpacker);
    model_.reset(mj_loadModelBuffer(outcome.model.data(), static_cast<int>(outcome.model.size())), mj_deleteModel);
    if (!model_) refuse({file.path()}, "the compiled model is too large.");

    for (const auto& [type, id, line] : outcome.lines) lines_[{type, id}] = line;
    const Place root = file.root().place();
    std::istringstream warnings(outcome.warnings), missing(outcome.missingMeshes);
    for (std::string line; std::getline(warnings, line);) notes.doubtful(root, "MuJoCo warns", line);
    for (std::string line; std::getline(missing, line);) {
        notes.repaired(survey_.placeOfAsset(line).value_or(root),
                       "a visual mesh was not found, so its geoms and any mass of theirs are left out",
                       inQuotes(std::filesystem::path(line).filename().string()));
    }
}

std::string CompiledMjcf::nameOf(mjtObj type, int id) const {
    const char* name = mj_id2name(model_.get(), type, id);
    return name != nullptr ? name : fmt::format("{}{}", mju_type2Str(type), id);
}

Place CompiledMjcf::placeOf(mjtObj type, int id) const {
    const auto line = lines_.find({type, id});
    return survey_.placeOf(mju_type2Str(type), nameOf(type, id), line == lines_.end() ? 0 : line->second);
}

}  // namespace jostle::robot
