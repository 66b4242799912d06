#include "engine/solver/newton/island_system.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/solver/newton/factorisation.h"
#include "engine/solver/sweep/cluster_formulas.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle::newton {
namespace {

using namespace sweep;

Response<double> widened(const Response<float>& r) {
    return {r.normal, r.tangent1, r.tangent2, r.normalMass, r.tangent1Mass, r.tangent2Mass, r.coupling1, r.coupling2};
}

Row8 widened(const Six<float>& six) {
    const auto& [v, w] = six;
    return {{v.x, v.y, v.z, w.x, w.y, w.z, 0, 0}};
}

/// Calls visit(batch, slot index, lane) for each contact.
template <class Visit>
void forEachContact(const Arrays& arrays, const IslandRows& island, const Visit& visit) {
    for (const auto [batchIndex, lane] : island.clusters) {
        const Batch& batch = arrays.batches[batchIndex];
        for (int k = 0; k < static_cast<int>(batch.size.lane[lane]); ++k) visit(batch, batch.firstSlot + k, lane);
    }
}

std::span<const Term> termsOf(const Arrays& arrays, const Link& link) {
    return {arrays.terms + link.firstTerm, static_cast<std::size_t>(link.termCount)};
}

}  // namespace

void IslandSystem::analyse(const Arrays& arrays, const IslandRows& island) {
    edges_.clear();
    const auto connect = [&](int a, int b) {
        const Edge edge{a - island.firstSegment, b - island.firstSegment};
        if (b != 0 && a != b && (edges_.empty() || edges_.back() != edge)) edges_.push_back(edge);
    };
    forEachContact(arrays, island, [&](const Batch& batch, int slot, int lane) {
        connect(batch.hub.lane[lane], arrays.slots[slot].other.lane[lane]);
    });
    for (const int link : island.links) {
        const std::span<const Term> terms = termsOf(arrays, arrays.links[link]);
        for (int t = 0; t < sizeOf(terms); ++t) {
            for (int s = 0; s < t; ++s) connect(terms[s].segment, terms[t].segment);
        }
    }
    pattern_.analyse(island.segmentCount, edges_);
}

/// Keeps the terms of the constraint in hand in elimination order.
void IslandSystem::addTerm(int segment, const Six<float> (&rows)[3]) {
    Jacobian jacobian{};
    for (int k = 0; k < 3; ++k) {
        jacobian.rows[k] = widened(rows[k]);
    }
    const int row = pattern_.rowOf(segment);
    const auto place = std::upper_bound(termRow_.begin() + termStart_.back(), termRow_.end(), row) - termRow_.begin();
    termRow_.insert(termRow_.begin() + place, row);
    jacobians_.insert(jacobians_.begin() + place, jacobian);
}

void IslandSystem::addConstraint(const Constraint& constraint) {
    for (int t = termStart_.back(); t < sizeOf(termRow_); ++t) {
        for (int s = termStart_.back(); s <= t; ++s) places_.push_back(pattern_.placeOf(termRow_[s], termRow_[t]));
    }
    termStart_.push_back(sizeOf(termRow_));
    constraints_.push_back(constraint);
}

void IslandSystem::load(const Arrays& arrays, const IslandRows& island) {
    firstSegment_ = island.firstSegment;
    matrix_ = pattern_.layOut();
    blocks_.resize(matrix_.rowStart[matrix_.size]);
    matrix_.blocks = blocks_.data();
    constraints_.clear();
    termStart_.assign(1, 0);
    termRow_.clear();
    places_.clear();
    jacobians_.clear();
    packedVelocities_ = arrays.velocities + island.firstSegment;
    velocities_.resize(matrix_.size);
    for (int i = 0; i < matrix_.size; ++i) velocities_[pattern_.rowOf(i)] = widened(packedVelocities_[i].value);

    const int rows = rowsPerContact(arrays.friction);
    forEachContact(arrays, island, [&](const Batch& batch, int slotIndex, int lane) {
        const ScalarLanes access{lane};
        const Slot& slot = arrays.slots[slotIndex];
        Six<float> hub[3]{}, other[3]{};
        Vec3 bias;
        for (int k = 0; k < rows; ++k) {
            const Vec3f direction = sweep::load(access, slot.rows[k].direction);
            hub[k] = {-access.load(batch.hubScale) * direction, -sweep::load(access, slot.rows[k].hubTurn)};
            other[k] = {access.load(slot.otherScale) * direction, sweep::load(access, slot.rows[k].otherTurn)};
            bias[k] = access.load(slot.rows[k].bias);
        }
        addTerm(batch.hub.lane[lane] - island.firstSegment, hub);
        if (slot.other.lane[lane] != 0) addTerm(slot.other.lane[lane] - island.firstSegment, other);
        const Response<float> response =
            rows == 1 ? loadResponse<1>(access, slot.response) : loadResponse<3>(access, slot.response);
        addConstraint({nullptr,
                       {},
                       rows == 1 ? 0 : access.load(slot.friction),
                       bias,
                       widened(response),
                       rows,
                       &arrays.slotImpulses(slotIndex)->lane[lane]});
    });
    for (const int index : island.links) {
        const Link& link = arrays.links[index];
        for (const Term& term : termsOf(arrays, link)) addTerm(term.segment - island.firstSegment, term.rows);
        addConstraint({link.kind == LinkKind::Cone ? nullptr : &link,
                       link.followsArcs ? termsOf(arrays, link) : std::span<const Term>(),
                       rows == 1 ? 0 : link.friction, cast<double>(link.bias), widened(link.response), 3,
                       &arrays.linkImpulses(index)->lane[index % kLanes]});
    }
}

void IslandSystem::store(std::span<const Vec3> impulses, std::span<const Row8> velocities) {
    velocities_.assign(velocities.begin(), velocities.end());
    for (int i = 0; i < sizeOf(constraints_); ++i) {
        for (int k = 0; k < constraints_[i].rowCount; ++k) constraints_[i].row(k) = static_cast<float>(impulses[i][k]);
    }
    for (int i = 0; i < matrix_.size; ++i) {
        const double* v = velocities[pattern_.rowOf(i)].value;
        packedVelocities_[i].value = {cast<float>(Vec3{v[0], v[1], v[2]}), cast<float>(Vec3{v[3], v[4], v[5]})};
    }
}

Vec3 IslandSystem::speeds(int constraint, std::span<const Row8> velocities) const {
    Vec3 sum;
    for (int t = termStart_[constraint]; t < termStart_[constraint + 1]; ++t) {
        const double* v = velocities[termRow_[t]].value;
        const auto along = [&](const double* j) {
            return (j[0] * v[0] + j[2] * v[2] + j[4] * v[4]) + (j[1] * v[1] + j[3] * v[3] + j[5] * v[5]);
        };
        const Row8* rows = jacobians_[t].rows;
        sum += {along(rows[0].value), along(rows[1].value), along(rows[2].value)};
    }
    return sum;
}

Vec3 IslandSystem::fullSpeeds(int constraint, std::span<const Row8> velocities) const {
    const Vec3 straight = constraints_[constraint].bias + speeds(constraint, velocities);
    if (constraints_[constraint].arcs.empty()) return straight;
    Vec3 sum;
    for (const Term& term : constraints_[constraint].arcs) {
        const double* v = velocities[pattern_.rowOf(term.segment - firstSegment_)].value;
        sum += arcSpeed(term.arc, Vec3{v[3], v[4], v[5]});
    }
    return alongArcs(*constraints_[constraint].rows, straight, sum);
}

bool IslandSystem::hasBounds() const {
    return std::ranges::any_of(constraints_, [](const Constraint& constraint) {
        return !constraint.isCone() && constraint.rows->kind == LinkKind::Bounded;
    });
}

void IslandSystem::apply(int constraint, const Vec3& impulse, std::span<Row8> velocities) const {
    const auto [x, y, z] = impulse;
    for (int t = termStart_[constraint]; t < termStart_[constraint + 1]; ++t) {
        const Row8* rows = jacobians_[t].rows;
        double change[6];
        for (int i = 0; i < 6; ++i) change[i] = x * rows[0].value[i] + y * rows[1].value[i] + z * rows[2].value[i];
        for (int i = 0; i < 6; ++i) velocities[termRow_[t]].value[i] += change[i];
    }
}

bool IslandSystem::factor(std::span<const Mat3> weights) {
    const Assembly assembly{sizeOf(constraints_), termStart_.data(), jacobians_.data(), weights.data(), places_.data()};
    return assembleAndFactor(bestKernels(), matrix_, assembly, scratch_);
}

void IslandSystem::solve(std::span<Row8> x) const { bestKernels().backSolve(matrix_, x.data()); }

}  // namespace jostle::newton
