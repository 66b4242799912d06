// How velocities answer impulses, W, kept as a matrix or as H' M^-1 H.
#pragma once

#include <span>
#include <vector>

#include "engine/exact/block_lu.h"
#include "engine/exact/problem.h"
#include "engine/exact/triples.h"

namespace jostle::exact {

class Delassus {
public:
    Delassus() = default;
    virtual ~Delassus() = default;
    Delassus(const Delassus&) = delete;
    Delassus& operator=(const Delassus&) = delete;

    /// u = W r
    virtual void apply(const Triples& r, Triples& u) = 0;

    /// Factors I + G W for a block-diagonal G. Every method's linear system has this form. False if it is singular.
    virtual bool factor(std::span<const Mat3> gains) = 0;

    /// x = (I + G W)^-1 x
    virtual void solve(Triples& x) = 0;

    /// W = S W S, for the diagonal S.
    virtual void scale(const Triples& scales) = 0;

    virtual std::vector<Mat3> diagonalBlocks() = 0;
};

class LocalDelassus final : public Delassus {
public:
    explicit LocalDelassus(BlockRows matrix) : matrix_(std::move(matrix)) {}
    LocalDelassus(const SparseMatrix& matrix, int triples);

    void apply(const Triples& r, Triples& u) override;
    bool factor(std::span<const Mat3> gains) override;
    void solve(Triples& x) override;
    void scale(const Triples& scales) override;
    std::vector<Mat3> diagonalBlocks() override;

    [[nodiscard]] const BlockRows& matrix() const { return matrix_; }

private:
    void analyse();

    BlockRows matrix_;
    BlockLu<3> factor_;
    bool analysed_ = false;
    std::vector<BlockLu<3>::Run> runs_;
};

/// It factors M + H G H', which for a pile is far smaller and sparser than W. A node is a run of six velocities.
class GlobalDelassus final : public Delassus {
public:
    /// Throws std::invalid_argument if M is singular.
    GlobalDelassus(const Problem& problem, int triples);

    void apply(const Triples& r, Triples& u) override;
    bool factor(std::span<const Mat3> gains) override;
    void solve(Triples& x) override;
    void scale(const Triples& scales) override;
    std::vector<Mat3> diagonalBlocks() override;

    /// v = M^-1 (H r + f)
    std::vector<double> velocities(const Triples& r, std::span<const double> momentum);

    /// H'v
    [[nodiscard]] Triples speeds(std::span<const double> velocities) const;

    /// W itself, which is dense wherever M's inverse is.
    BlockRows matrix();

    /// At most, in matrix().
    [[nodiscard]] double matrixBlocks() const;

    /// Multiplications in factor().
    [[nodiscard]] double factorWork() const;

private:
    using Run = BlockLu<6>::Run;

    /// One node's part in a triple: six rows of H.
    struct Term {
        int node;
        std::array<Vec3, 6> rows;
    };
    struct MassBlock {
        int row, column;
        BlockLu<6>::Block value;
    };

    void readMass(const SparseMatrix& mass);
    void analyse();
    void fitPattern(std::span<const Mat3> gains);
    void findParts(const std::vector<newton::Edge>& edges);
    void loadMass(BlockLu<6>& target) const;
    void spread(const Triples& r);
    [[nodiscard]] Vec3 gather(int triple, std::span<const Run> runs) const;
    /// The columns of M^-1 H for one triple.
    std::vector<Term> responseTo(int triple);

    std::vector<std::vector<Term>> terms_;  ///< By triple.
    Triples compliance_;
    std::vector<MassBlock> mass_;
    std::vector<newton::Edge> massEdges_;
    std::vector<char> inPattern_;  ///< By triple: whether `factor_` has room for its gain.
    std::vector<int> partOf_;      ///< By node. M joins no two parts.
    Buckets parts_;
    BlockLu<6> massFactor_, factor_;
    std::vector<Mat3> gains_, yields_;  ///< With the compliance C: (I + G C)^-1 G, and (I + G C)^-1.
    std::vector<Run> runs_;
};

}  // namespace jostle::exact
