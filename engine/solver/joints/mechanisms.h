#pragma once

#include <optional>
#include <vector>

#include "engine/base/disjoint_sets.h"
#include "engine/solver/joints/mechanism_formulas.h"
#include "engine/solver/layout.h"
#include "engine/solver/packed_group.h"

namespace jostle {

/// Keeps sets of jointed bodies stable under load, without letting them run down.
///
/// A force F on a lever r resists a body's turning like a spring of K = F r per radian. On a light link of a taut chain
/// that spring is too fast for any affordable substep, so it is taken implicitly: the body turns as if its inertia were
/// I + h^2 K (geometric stiffness; Tournier et al. 2015, "Stable constrained dynamics"). That is also a drag on their
/// turning relative to each other, and joints do no work. So the energy that the drag takes is measured, and given back
/// to the mechanism's motion as a whole. Both parts vanish with h.
class Mechanisms {
public:
    /// Finds the sets of bodies that the group's joints connect.
    void arrange(const Problem& problem, const Layout& layout, const Layout::NodeTables& tables);

    /// Before a substep's solve: adds the inertia and the drag.
    void stiffen(const Bodies& bodies, double h);

    /// After it: finds the energy that the drag took.
    void measureDrag(const SolveContext& context, const PackedGroup& packed, double h);

    /// After the bodies have moved: takes the inertia away again and returns the energy.
    void repay(const Bodies& bodies);

private:
    struct Member : Stiffening {
        BodyIndex body = 0;
        int mechanism = 0;
    };

    struct Mechanism {
        std::optional<BodyIndex> anchor;  ///< Something without mass, or a body of a tree, that it is jointed to.
        double mass = 0;

        Vec3 drift;  ///< The velocity that is left unscaled: its anchor's, or else its centre of mass's.
        Vec3 spin;   ///< The mean of its bodies', by their added inertia. The drag is on what differs from it.
        double addedInertia = 0;
        double kineticEnergy = 0, lostEnergy = 0;
    };

    /// One end of a joint, on a body that moves.
    struct Lever {
        int member = 0, joint = 0;
        Vec3 perForce;
    };

    /// A joint that holds a length. It has a sideways drag of its own.
    struct Rod {
        int member = 0, link = 0;
        BodyIndex a = 0, b = 0;
    };

    std::vector<Rod> rods_;
    std::vector<Member> members_;
    std::vector<Mechanism> mechanisms_;
    std::vector<Lever> levers_;
    std::vector<int> memberAt_;
    DisjointSets sets_;
};

}  // namespace jostle
