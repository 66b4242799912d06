// The readers of a scene's lists. Each takes the document's root, and adds what it finds there to the model.
#pragma once

#include <filesystem>

#include "engine/io/reader/values.h"
#include "engine/io/scene.h"
#include "engine/io/text_file.h"

namespace jostle::reader {

/// "trained_model", or else the shipped one. It comes before the materials, which may name its presets.
void readTrainedModel(const JsonField& root, const std::filesystem::path& folder, const FileSource& files,
                      Scene& scene);

/// "materials" and "material_pairs". Returns the materials' names.
NameTable readMaterials(const JsonField& root, Model& model);

/// "bodies". Mesh files are relative to `folder`. Returns the bodies' names, and "world".
/// `groupNames` gets those of the collision groups, by their bits.
NameTable readBodies(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
                     std::vector<std::string>& groupNames, Model& model);

/// Of robots' links in their bodies' frames, by their names in the scene.
using LinkOrigins = std::map<std::string, Vec3>;

/// Adds the name of each link to `bodies`, for the body that it is a part of.
LinkOrigins readRobots(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
                       const FileSource& files, NameTable& bodies, Scene& scene);

void readExcludedPairs(const JsonField& root, const NameTable& names, Model& model);

/// The joint's own drive, with whatever parts of it the field gives replaced.
JointDrive readDrive(const JsonField& field, const JointSpec& joint);

/// The "joints" of a robot or of its arm.
void overrideDrives(const JsonField& field, const Robot& robot, Model& model);

/// Returns each entry's place in the model, or -1 for one that is ignored.
std::vector<int> readJoints(const JsonField& root, const NameTable& bodies, Model& model);

/// "rods" and "rod_study". It comes after all other bodies, and adds the name of each rod's tip to `bodies`.
void readRods(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
              const FileSource& files, NameTable& bodies, Model& model);

Vec3f readColor(const JsonField& field);

/// A reference that must be to a real body.
inline BodyIndex resolveBody(const NameTable& bodies, const JsonField& reference) {
    const BodyIndex body = bodies.resolve(reference);
    if (body == kWorld) reference.fail(R"("world" names the fixed frame, not a body.)");
    return body;
}

}  // namespace jostle::reader
