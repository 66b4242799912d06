// From links between points to constraints on scaled velocities: the rods' first, by Rod::firstKnot, and then six for
// each partner.
#pragma once

#include "engine/rod/stepper.h"
#include "engine/rod/world/impulses.h"
#include "engine/rod/world/partners.h"

namespace jostle::rod {

struct Assembly {
    const RodSet& rods;
    std::span<const Stepper> steppers;
    const Partners& partners;

    [[nodiscard]] int offsetOfPartner(int place) const { return 3 * rods.knots() + 6 * place; }

    /// Replaces the problem's constraints and nodes, with one constraint for each link. `h` turns forces into impulses.
    void build(std::span<const Link> links, double h, ImpulseProblem& problem) const;

private:
    void allot(const Attachment& end, Constraint& constraint) const;
    void write(const Link& link, const Attachment& end, double sign, Constraint& constraint, std::span<Vec3> jacobians,
               std::vector<Vec3>& scratch) const;
};

}  // namespace jostle::rod
