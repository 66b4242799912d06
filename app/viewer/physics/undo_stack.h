#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/model/edit.h"

namespace jostle {
class Simulation;
}

namespace jostle::app {

enum class EditRole : std::uint8_t {
    Passing,    ///< Such as a grab. It is no change to the scene, and cannot be undone.
    New,        ///< A change to the scene.
    Continued,  ///< Undone together with the one before, as the parts of one drag are.
    Undo,
    Redo,
};

/// The changes to the scene that led to one frame. Checkpoints and snapshots hold copies, which are cheap.
class UndoStack {
public:
    /// Call it with the simulation as it is before the edit, on a copy if the edit may be refused.
    /// It notes the edits of bodies, and SetMaterial.
    void note(EditRole role, const Edit& edit, const Simulation& before);

    /// To be applied with the role of that name.
    [[nodiscard]] std::optional<Edit> undoEdit() const;
    [[nodiscard]] std::optional<Edit> redoEdit() const;

    /// Such as "Undo move crate". Empty if there is nothing to undo or redo.
    [[nodiscard]] std::string undoLabel() const;
    [[nodiscard]] std::string redoLabel() const;

    /// Equal for two stacks that hold the same changes, and 0 with none.
    [[nodiscard]] std::uint64_t version() const;

private:
    struct Step;

    std::shared_ptr<const Step> done_, undone_;  ///< The heads of two lists, whose tails copies share.
};

}  // namespace jostle::app
