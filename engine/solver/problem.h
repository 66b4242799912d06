#pragma once

#include <span>
#include <vector>

#include "engine/learn/bounces.h"
#include "engine/model/contact.h"
#include "engine/model/inertia.h"
#include "engine/model/model.h"
#include "engine/report.h"
#include "engine/tree/forest.h"

namespace jostle {

/// Anything with velocities and a mass that is not one rigid body or a tree of them, such as a rod.
class Block {
public:
    explicit Block(int size) : velocity(size), force(size), displacement(size) {}
    virtual ~Block() = default;
    Block(const Block&) = default;
    Block& operator=(const Block&) = default;
    Block(Block&&) = default;
    Block& operator=(Block&&) = default;

    /// x = M^-1 x, for a symmetric positive definite M.
    virtual void applyInverseMass(std::span<double> x) const = 0;

    std::vector<double> velocity;      ///< Before the solve, and after it.
    std::vector<double> force;         ///< All but the contacts', gravity included.
    std::vector<double> displacement;  ///< Out: how far the solve moves each coordinate. The owner applies it.
};

/// A contact of a block with another block, a rigid body or the world. Its geometry is linear over the step.
struct BlockContact {
    struct End {
        int block = -1;
        std::vector<Vec3> jacobian;  ///< On a block: the point's velocity for a unit of each of the block's.
        BodyIndex body = kWorld;     ///< Otherwise: the body, and the point in its frame.
        Vec3 anchor;
    };
    End a, b;
    Vec3 normal;     ///< World frame, from a to b.
    double gap = 0;  ///< Before the solve, and after it [m].
    double friction = 0;
    Vec3 force;  ///< On b: the first guess, then the answer [N].
};

/// Opposes the rolling and spinning of two bodies that touch, in proportion to their contacts' normal force.
struct Resistance {
    BodyIndex a = 0, b = 0;
    int firstContact = 0, contactCount = 0;
    float rolling = 0, spinning = 0;  ///< The largest torque for a unit of normal force [m].
    Vec3f torque;                     ///< On b, world frame: the first guess, then the answer [N m].
};

/// One scalar constraint that the caller has linearised for the whole step, in the world frame. Between its bounds,
///     linear . (vB - vA) + turnB . wB - turnA . wA = target - softness * effort
/// Either `linear` is a unit vector, or it is zero and the longer of the other two is one.
struct GivenRow {
    BodyIndex a = kWorld, b = kWorld;
    Vec3 linear, turnA, turnB;
    double target = 0, softness = 0;
    double low = -HUGE_VAL, high = HUGE_VAL;  ///< Of the effort [N], [N m].
    double effort = 0;                        ///< The first guess, then the last substep's.
    double impulse = 0;                       ///< Gains that of each substep.
};

/// What a solve tells of a contact beside its force; see ContactRecord.
struct ContactOutcome {
    Vec3f predicted, slip;
    float residual = 0;
    ContactState state = ContactState::Open;
};

/// One step's work for a solver. It knows no shapes, so any collision detection can feed it.
struct Problem {
    double dt = 0;
    Vec3 gravity;

    std::span<const Inertia> inertias;
    std::span<Pose> poses;        ///< Moved by the solve.
    std::span<Twist> velocities;  ///< Changed by the solve.
    std::span<Contact> contacts;

    std::span<const Joint> joints;
    std::span<JointState> jointStates;

    std::span<Block* const> blocks;
    std::span<BlockContact> blockContacts;

    std::span<Resistance> resistances{};
    std::span<const Wrench> loads{};  ///< By body, beside gravity and steady over the step; may be empty.

    std::span<ContactOutcome> outcomes{};  ///< Out: one for each of the contacts that are given; may be empty.

    const Forest* forest = nullptr;  ///< The solver's own, from the reduced joints; null if there are no trees.

    BounceLaws laws{};  ///< Without a model, each contact's own restitution holds at every speed.

    // A host engine's; see engine/api/optimizer.cpp.
    std::span<GivenRow> rows{};        ///< Not on the bodies of a tree.
    std::span<Vec3> bounceImpulses{};  ///< By contact, on b: gains what its bounces deal [N s]. May be empty.

    [[nodiscard]] JOSTLE_INLINE double restitutionOf(const Contact& contact, double closing) const {
#ifndef __CUDA_ARCH__
        if (laws.model != nullptr && contact.restitution > 0) return laws.restitution(contact, closing);
#endif
        return contact.restitution;
    }

    /// Rigid bodies and then blocks, in one numbering.
    [[nodiscard]] JOSTLE_INLINE int nodeCount() const { return static_cast<int>(inertias.size() + blocks.size()); }
    [[nodiscard]] JOSTLE_INLINE int nodeOf(const BlockContact::End& end) const {
        return end.block >= 0 ? static_cast<int>(inertias.size()) + end.block : end.body;
    }
    /// Null for a rigid body.
    [[nodiscard]] JOSTLE_INLINE Block* blockAt(int node) const {
        return node >= static_cast<int>(inertias.size()) ? blocks[node - inertias.size()] : nullptr;
    }
    [[nodiscard]] JOSTLE_INLINE bool moves(int node) const {
        return node != kWorld && (blockAt(node) != nullptr || inertias[node].mass > 0);
    }
    [[nodiscard]] JOSTLE_INLINE double inverseMassOf(BodyIndex body) const {
        return moves(body) ? 1 / inertias[body].mass : 0;
    }

    /// Null unless the node is a body of a tree. The tree's first body stands for all of them in a layout.
    [[nodiscard]] JOSTLE_INLINE const Tree* treeOf(int node) const {
#ifndef __CUDA_ARCH__
        const int tree = forest != nullptr ? forest->placeOfBody(node).tree : -1;
        if (tree >= 0) return &forest->trees()[tree];
#endif
        return nullptr;
    }
    [[nodiscard]] JOSTLE_INLINE bool inTree(int node) const { return treeOf(node) != nullptr; }
    [[nodiscard]] JOSTLE_INLINE bool inOneTree(int a, int b) const { return inTree(a) && treeOf(a) == treeOf(b); }
    [[nodiscard]] JOSTLE_INLINE bool isCoordinate([[maybe_unused]] int joint) const {
#ifndef __CUDA_ARCH__
        if (forest != nullptr) return forest->placeOfJoint(joint).tree >= 0;
#endif
        return false;
    }

    /// Whether the node is a rigid body with six velocities of its own.
    [[nodiscard]] JOSTLE_INLINE bool isLone(int node) const { return blockAt(node) == nullptr && !inTree(node); }
};

/// What the optimizer remembers of a body or block from step to step. An island's figures are its members' sums, so
/// they survive islands joining and parting.
struct NodeMemory {
    float debt = 0;        ///< Newton work done and not yet earned back.
    float factorWork = 0;  ///< Its share of what a factorisation of its island was last found to take.
    int substeps = 1;      ///< In the last step.
    bool stiff = false;    ///< Sweeps alone did not solve its island in the last step.

    // By these a device chooses the islands that the CPU solves for it.
    bool settled = false;   ///< In the last step they solved it so well that Newton would not look at it.
    bool followed = false;  ///< It is a traveller in the coming step, or near one. Only a device sets this.
};

}  // namespace jostle
