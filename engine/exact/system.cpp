#include "engine/exact/system.h"

#include <algorithm>
#include <cmath>

#include "engine/base/require.h"

namespace jostle::exact {
namespace {

/// A row that answers less than this share of its triple's strongest is all but locked, and is not scaled up further.
constexpr double kLockedShare = 1e-8;

constexpr double kMostBlocks = 4e6;  ///< 320 MB

/// The power of two that brings a diagonal entry between 1/2 and 2.
double scaleFor(double response) {
    if (!(response > 0)) return 1;
    int exponent = 0;
    std::frexp(response, &exponent);
    return std::ldexp(1.0, -(exponent >> 1));
}

std::vector<Law> lawsOf(const Problem& problem) {
    std::vector<Law> laws((problem.rowCount() + 2) / 3);
    std::ranges::transform(problem.friction, laws.begin(), Law::ofContact);
    for (int i = 0; i < sizeOf(problem.bounds); ++i) {
        Law& law = laws[problem.contactCount() + i / 3];
        law.low[i % 3] = problem.bounds[i].low;
        law.high[i % 3] = problem.bounds[i].high;
    }
    return laws;
}

}  // namespace

System::System(const Problem& problem) : problem_(problem) {
    validate(problem);
    laws_ = unscaledLaws_ = lawsOf(problem);
    offset_ = toTriples(problem.offset, size());
    if (problem.form == Form::Local) {
        local_ = std::make_unique<LocalDelassus>(problem.delassus, size());
    } else {
        global_ = std::make_unique<GlobalDelassus>(problem, size());
        const Triples free = global_->speeds(globalVelocities(Triples(size())));
        for (int i = 0; i < size(); ++i) offset_[i] += free[i];
    }
    require(std::isfinite(length(offset_)), "the free velocities are too large to work with");
    chooseScales();
}

void System::chooseScales() {
    Delassus& given = global_ ? static_cast<Delassus&>(*global_) : *local_;
    diagonal_ = given.diagonalBlocks();
    for (int i = 0; i < size(); ++i) {
        Law& law = laws_[i];
        Vec3 response = absolute({diagonal_[i].column[0].x, diagonal_[i].column[1].y, diagonal_[i].column[2].z});
        const double strongest = std::max({response.x, response.y, response.z});
        if (law.isContact) response.y = response.z = std::max(response.y, response.z);
        Vec3 scale;
        for (int k = 0; k < 3; ++k) {
            scale[k] = scaleFor(law.isContact && response[k] < kLockedShare * strongest ? strongest : response[k]);
            law.low[k] /= scale[k];
            law.high[k] /= scale[k];
        }
        law.friction *= scale.x / scale.y;
        offset_[i] = scaled(scale, offset_[i]);
        diagonal_[i] = product(diagonal(scale), product(diagonal_[i], diagonal(scale)));
        scales_.push_back(scale);
    }
    given.scale(scales_);
}

/// A few contacts on a large elastic body are cheaper with W, dense as it is.
Delassus& System::cheapest() {
    if (cheapest_ != nullptr) return *cheapest_;
    const double rows = 3.0 * size();
    if (global_ && global_->factorWork() < rows * rows * rows / 3) {
        cheapest_ = global_.get();
    } else {
        matrix();
        cheapest_ = local_.get();
    }
    return *cheapest_;
}

bool System::hasSmallMatrix() const { return local_ || global_->matrixBlocks() < kMostBlocks; }

const BlockRows& System::matrix() {
    if (!local_) local_ = std::make_unique<LocalDelassus>(global_->matrix());
    return local_->matrix();
}

void System::apply(const Triples& r, Triples& u) { cheapest().apply(r, u); }

void System::velocities(const Triples& r, Triples& u) {
    apply(r, u);
    for (int i = 0; i < size(); ++i) u[i] += offset_[i];
}

std::vector<double> System::globalVelocities(const Triples& r) {
    return global_ ? global_->velocities(r, problem_.momentum) : std::vector<double>();
}

bool System::factor(std::span<const Mat3> gains) {
    gains_.assign(gains.begin(), gains.end());
    return cheapest().factor(gains);
}

void System::solve(Triples& x) { cheapest().solve(x); }

void System::solveClosely(Triples& x) {
    rest_ = x;
    solve(x);
    apply(x, answer_);
    for (int i = 0; i < size(); ++i) rest_[i] -= x[i] + gains_[i] * answer_[i];
    solve(rest_);
    for (int i = 0; i < size(); ++i) x[i] += rest_[i];
}

}  // namespace jostle::exact
