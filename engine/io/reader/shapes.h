#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "engine/io/json_field.h"
#include "engine/model/shape.h"

namespace jostle::reader {

class ShapeReader {
public:
    /// Mesh files are relative to `folder`.
    explicit ShapeReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

    Shape read(const JsonField& field);

private:
    Shape readCompound(const JsonField& field);
    Shape readFile(const JsonField& field, ShapeType type);

    std::filesystem::path folder_;
    std::map<std::string, Shape> loaded_;  ///< Bodies that use a file in the same way share its geometry.
};

}  // namespace jostle::reader
