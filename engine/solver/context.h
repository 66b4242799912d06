#pragma once

#include <span>

#include "engine/solver/block_scale.h"
#include "engine/solver/layout.h"
#include "engine/solver/motion.h"
#include "engine/solver/trees/tree_block.h"

namespace jostle {

/// All that the groups of one solve share. Each group changes only its own nodes and constraints.
struct SolveContext {
    Bodies bodies;
    std::span<const BlockScale> blockScales;
    std::span<TreeBlock> trees;

    /// Of Layout::NodeTables.
    struct {
        std::span<const int> segment, place;
    } tables;

    [[nodiscard]] JOSTLE_INLINE const Problem& problem() const { return bodies.problem; }
    [[nodiscard]] const BlockScale& scaleOf(int node) const { return blockScales[node - problem().inertias.size()]; }

    /// Null unless the node is a body of a tree.
    [[nodiscard]] TreeBlock* treeOf(int node) const {
        return problem().inTree(node) ? &trees[problem().forest->placeOfBody(node).tree] : nullptr;
    }
};

}  // namespace jostle
