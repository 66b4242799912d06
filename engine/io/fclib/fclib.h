// FCLIB, the exchange format for frictional contact problems (Acary, Brémond, Koziara and Pérignon 2014), in HDF5.
// The functions throw InputError.
#pragma once

#include <string>

#include "engine/exact/solve.h"

namespace jostle {
class Simulation;
}

namespace jostle::fclib {

struct File {
    /// Equality constraints are its bounded rows. A 2D contact has a second tangent that nothing touches.
    exact::Problem problem;
    int dimension = 3;
    std::string title, description;  ///< UTF-8.
};

/// By the ending: .hdf5, .h5 or .hdf, in any letter case.
bool isProblemPath(const std::string& path);

/// Local or global form, with matrices as triplets, compressed columns or compressed rows.
File read(const std::string& path);

/// The problem is in 3D, and has no compliance and no bounded rows but equalities. It is stored by compressed columns.
void write(const std::string& path, const File& file);

/// Writes a copy of the file that was read from `problemPath`, with this as its /solution.
void writeSolution(const std::string& path, const std::string& problemPath, const File& file,
                   const exact::Solution& solution);

struct WrittenStep {
    std::int64_t step = 0;
    int contacts = 0, eliminatedRows = 0, frozenRows = 0;

    /// A clause on those rows, or nothing.
    [[nodiscard]] std::string changes() const;
};

/// Writes the step that `before` takes next; see exact::problemOfStep().
WrittenStep writeStep(const std::string& path, const std::string& sceneName, const Simulation& before);

}  // namespace jostle::fclib
