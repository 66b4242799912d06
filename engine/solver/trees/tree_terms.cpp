#include "engine/solver/trees/tree_terms.h"

#include "engine/base/parallel.h"
#include "engine/solver/link_terms.h"

namespace jostle {
namespace {

void clear(const SolveContext& context, BodyIndex body, std::span<sweep::Term> terms) {
    for (int t = 0; t < sizeOf(terms); ++t) terms[t] = {{}, context.tables.segment[body] + t, {}};
}

Vec3 speedsOf(const BodyRows& rows, const Twist& twist) {
    return {powerOf(rows[0], twist), powerOf(rows[1], twist), powerOf(rows[2], twist)};
}

void writeEnd(const SolveContext& context, BodyIndex body, const BodyRows& rows, std::span<sweep::Term> terms) {
    clear(context, body, terms);
    if (const TreeBlock* block = context.treeOf(body)) {
        const int link = context.problem().forest->placeOfBody(body).link;
        for (int k = 0; k < block->tree().dofCount; ++k)
            setColumn(terms, k, speedsOf(rows, block->scaledTwist(k, link)));
        return;
    }
    if (!terms.empty()) terms[0] = loneTerm(context.bodies.motions[body], context.tables.segment[body], rows);
}

}  // namespace

void writeBodyTerms(const SolveContext& context, const LinkSource& source, const BodyRows& onA, const BodyRows& onB,
                    std::span<sweep::Term> terms) {
    const Problem& problem = context.problem();
    if (!problem.inOneTree(source.a, source.b)) {
        const int split = segmentsOf(problem, source.a);
        writeEnd(context, source.a, onA, terms.first(split));
        writeEnd(context, source.b, onB, terms.subspan(split));
        return;
    }
    clear(context, source.a, terms);
    const TreeBlock& block = *context.treeOf(source.a);
    const int a = problem.forest->placeOfBody(source.a).link, b = problem.forest->placeOfBody(source.b).link;
    for (int k = 0; k < block.tree().dofCount; ++k) {
        setColumn(terms, k, speedsOf(onA, block.scaledTwist(k, a)) + speedsOf(onB, block.scaledTwist(k, b)));
    }
}

double lockedResponse(const Problem& problem, const LinkSource& source) {
    constexpr double kLockedShare = 1e-10;  // Of the free bodies'.
    if (!problem.inTree(source.a) && !problem.inTree(source.b)) return 0;
    return kLockedShare * (problem.inverseMassOf(source.a) + problem.inverseMassOf(source.b));
}

void writeCoordinateTerms(const SolveContext& context, BodyIndex body, std::span<const CoordinateRows> rows,
                          std::span<sweep::Term> terms) {
    clear(context, body, terms);
    const TreeBlock& block = *context.treeOf(body);
    for (int k = 0; k < block.tree().dofCount; ++k) {
        Vec3 column;
        for (const auto& [dof, weights] : rows) column += block.scaledSpeed(k, dof) * weights;
        setColumn(terms, k, column);
    }
}

}  // namespace jostle
