#pragma once

#include <memory>

#include "engine/exact/delassus.h"
#include "engine/exact/law.h"

namespace jostle::exact {

/// A problem as the methods see it: u = W r + q in triples, scaled so that W's diagonal is near 1. A contact's normal
/// and its tangents have a scale each, and its friction changes to match. The scales are powers of two, which round
/// nothing.
class System {
public:
    /// Throws std::invalid_argument for a problem that makes no sense. The problem must outlive this.
    explicit System(const Problem& problem);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] int size() const { return sizeOf(laws_); }
    [[nodiscard]] const Law& law(int triple) const { return laws_[triple]; }
    [[nodiscard]] const Triples& offset() const { return offset_; }
    [[nodiscard]] const Mat3& diagonalBlock(int triple) const { return diagonal_[triple]; }

    /// The problem's impulse is this times the system's, and its velocity is the system's over this.
    [[nodiscard]] const Vec3& scale(int triple) const { return scales_[triple]; }
    [[nodiscard]] const Law& unscaledLaw(int triple) const { return unscaledLaws_[triple]; }

    /// u = W r
    void apply(const Triples& r, Triples& u);
    /// u = W r + q
    void velocities(const Triples& r, Triples& u);
    /// v, in the problem's units. Empty for the local form.
    std::vector<double> globalVelocities(const Triples& r);

    /// See Delassus.
    bool factor(std::span<const Mat3> gains);
    void solve(Triples& x);
    /// The same with a step of iterative refinement, for large gains.
    void solveClosely(Triples& x);

    /// W in blocks. For the global form, the first call makes it.
    const BlockRows& matrix();

    /// Whether that is there already, or would take little memory.
    [[nodiscard]] bool hasSmallMatrix() const;

private:
    void chooseScales();
    Delassus& cheapest();

    const Problem& problem_;
    std::unique_ptr<LocalDelassus> local_;
    std::unique_ptr<GlobalDelassus> global_;
    Delassus* cheapest_ = nullptr;
    std::vector<Law> laws_, unscaledLaws_;
    std::vector<Mat3> diagonal_, gains_;
    Triples scales_, offset_, rest_, answer_;
};

}  // namespace jostle::exact
