#pragma once

#include <filesystem>

#include "engine/io/scene.h"
#include "engine/io/scene_origin.h"
#include "engine/io/writer/values.h"

namespace jostle::writer {

/// A scene's JSON on its way to the disk. It starts as the scene's origin, and changes where the scene differs.
class Draft {
public:
    Draft(const std::string& path, const Scene& wanted);

    const Scene& scene;
    const Model& model;
    const SceneOrigin& origin;  ///< An empty one if the scene has none.
    Json root;
    std::vector<std::string> warnings;

    /// A member of the root. The second adds an empty one if it is missing.
    Json& put(std::string_view key, Json value);
    Json& section(std::string_view key, Json::Type type = Json::Type::Array);

    /// What the draft reads as. It is valid until the next call. Throws InputError.
    const Scene& loaded();

    /// A file as the new scene must name it.
    [[nodiscard]] std::string pathTo(const std::filesystem::path& file) const;

    /// The same for a value that names one from the origin's folder.
    void rebase(Json& reference) const;

    /// Whether the scene lists it itself, as it belongs to no robot and no crowd.
    [[nodiscard]] bool isOwn(BodyIndex body) const;
    [[nodiscard]] bool isKept(BodyIndex body) const;

    /// By which the scene refers to it. It is unique.
    [[nodiscard]] std::string nameOf(BodyIndex body) const { return body == kWorld ? "world" : names_[body]; }

    /// Whether a reference in the origin is to a body that is left out.
    [[nodiscard]] bool namesLostBody(const Json& reference) const;

    /// Its name, which is unique. The material is put under "materials" if the name needs that.
    std::string declareMaterial(int material);

    /// Whether a body that names no material would get this one.
    [[nodiscard]] bool isUnnamedDefault(int material) const;

private:
    void nameBodies();

    std::string path_;
    std::filesystem::path folder_;
    std::vector<std::string> names_, materialNames_;
    std::string loadedText_;
    Scene loaded_;
};

Json describeMaterial(const Material& material);

}  // namespace jostle::writer
