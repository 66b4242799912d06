#include "engine/solver/trees/on_coordinates.h"

namespace jostle {
namespace {

const TreeLink& linkOf(const Problem& problem, int joint) {
    const auto [tree, link] = problem.forest->placeOfJoint(joint);
    return problem.forest->trees()[tree].links[link];
}

}  // namespace

OnCoordinates::OnCoordinates(const SolveContext& context, const LinkSource& source, const JointView& view,
                             const RigidRows& link)
    : body_(linkOf(context.problem(), source.index).body) {
    const TreeLink& own = linkOf(context.problem(), source.index);
    for (; count_ < own.dofCount; ++count_) {
        joints_[count_] = source.index;
        rows_[count_].dof = own.firstDof + count_;
        for (int k = 0; k < 3; ++k) {
            const RigidRow& row = link.rows[k];
            if (row.lever > 0)
                rows_[count_].weights[k] = own.dofCount == 1 ? 1 : dot(row.turnB, view.axesA.column[count_]);
        }
    }
    if (partsOf(view.joint)[source.part] != JointPart::Coupling) return;
    const Coupling& coupling = view.joint.coupling;
    joints_[count_] = coupling.leader;
    rows_[count_++] = {linkOf(context.problem(), coupling.leader).firstDof, -coupling.ratio * rows_[0].weights};
}

void OnCoordinates::writeTerms(const SolveContext& context, const RigidRows& link, std::span<sweep::Term> terms) const {
    std::array<CoordinateRows, 3> speeds = rows_;
    const Vec3 levers{link.rows[0].lever, link.rows[1].lever, link.rows[2].lever};
    for (CoordinateRows& coordinate : speeds) coordinate.weights = scaled(levers, coordinate.weights);
    writeCoordinateTerms(context, body_, std::span(speeds).first(count_), terms);
}

Vec3 OnCoordinates::rates(const SolveContext& context) const {
    Vec3 sum;
    for (int i = 0; i < count_; ++i) sum += context.treeOf(body_)->speedOf(rows_[i].dof) * rows_[i].weights;
    return sum;
}

Vec3 OnCoordinates::lastRates(const Problem& problem) const {
    Vec3 sum;
    for (int i = 0; i < count_; ++i) {
        const int axis = rows_[i].dof - linkOf(problem, joints_[i]).firstDof;
        sum += problem.jointStates[joints_[i]].speed[axis] * rows_[i].weights;
    }
    return sum;
}

}  // namespace jostle
