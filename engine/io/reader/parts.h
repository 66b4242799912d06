// The readers of a scene's lists. Each takes the document's root, and adds what it finds there to the model.
#pragma once

#include <filesystem>

#include "engine/io/reader/values.h"
#include "engine/model/model.h"

namespace jostle::reader {

/// "materials" and "material_pairs". Returns the materials' names.
NameTable readMaterials(const JsonField& root, Model& model);

/// "bodies" and "excluded_pairs". Mesh files are relative to `folder`. Returns the bodies' names, and "world".
NameTable readBodies(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
                     Model& model);

void readJoints(const JsonField& root, const NameTable& bodies, Model& model);

/// A reference that must be to a real body.
inline BodyIndex resolveBody(const NameTable& bodies, const JsonField& reference) {
    const BodyIndex body = bodies.resolve(reference);
    if (body == kWorld) reference.fail(R"("world" names the fixed frame, not a body.)");
    return body;
}

}  // namespace jostle::reader
