#include <algorithm>
#include <map>
#include <utility>

#include "engine/base/disjoint_sets.h"
#include "engine/base/require.h"
#include "engine/exact/delassus.h"

namespace jostle::exact {
namespace {

/// With fewer, ordering the factor anew costs more than it saves.
constexpr int kLeastTriplesToFit = 1000;

bool isZero(const Mat3& m) { return std::ranges::count(m.column, Vec3{}) == 3; }

/// a' b
Mat3 innerProduct(const std::array<Vec3, 6>& a, const std::array<Vec3, 6>& b) {
    Mat3 sum{};
    for (int i = 0; i < 6; ++i) sum = sum + outer(a[i], b[i]);
    return sum;
}

}  // namespace

GlobalDelassus::GlobalDelassus(const Problem& problem, int triples)
    : terms_(triples), compliance_(toTriples(problem.compliance, triples)), runs_((problem.mass.rows + 5) / 6) {
    for (const auto& [row, column, value] : problem.jacobian.entries) {
        if (value == 0) continue;
        std::vector<Term>& terms = terms_[column / 3];
        auto term = std::ranges::find(terms, row / 6, &Term::node);
        if (term == terms.end()) term = terms.insert(term, {row / 6, {}});
        term->rows[row % 6][column % 3] += value;
    }
    readMass(problem.mass);

    std::vector<newton::Edge> edges;
    for (const MassBlock& block : mass_) {
        if (block.row != block.column) edges.emplace_back(block.row, block.column);
    }
    massFactor_.analyse(sizeOf(runs_), edges);
    loadMass(massFactor_);
    require(massFactor_.factor(), "M is singular");
    findParts(edges);
    massEdges_ = std::move(edges);
    inPattern_.assign(triples, 1);
    analyse();
}

void GlobalDelassus::analyse() {
    std::vector<newton::Edge> edges = massEdges_;
    for (int triple = 0; triple < sizeOf(terms_); ++triple) {
        const std::vector<Term>& terms = terms_[triple];
        for (int t = 0; inPattern_[triple] != 0 && t < sizeOf(terms); ++t) {
            for (int s = 0; s < t; ++s) edges.emplace_back(terms[s].node, terms[t].node);
        }
    }
    factor_.analyse(sizeOf(runs_), edges);
}

/// Half of a pile's contacts are open, and without them its factor takes an eighth of the work.
void GlobalDelassus::fitPattern(std::span<const Mat3> gains) {
    if (sizeOf(gains) < kLeastTriplesToFit) return;
    std::vector<char> needed(gains.size());
    std::ranges::transform(gains, needed.begin(), [](const Mat3& gain) { return !isZero(gain); });
    if (needed == inPattern_) return;
    inPattern_ = std::move(needed);
    analyse();
}

void GlobalDelassus::readMass(const SparseMatrix& mass) {
    std::map<newton::Edge, BlockLu<6>::Block> blocks;
    for (const auto& [row, column, value] : mass.entries) {
        if (value != 0) blocks[{row / 6, column / 6}][row % 6][column % 6] += value;
    }
    for (int row = mass.rows; row % 6 != 0; ++row) blocks[{row / 6, row / 6}][row % 6][row % 6] = 1;
    for (const auto& [place, value] : blocks) mass_.push_back({place.first, place.second, value});
}

void GlobalDelassus::findParts(const std::vector<newton::Edge>& edges) {
    DisjointSets sets;
    sets.reset(sizeOf(runs_));
    for (const auto& [a, b] : edges) sets.join(a, b);
    for (int node = 0; node < sizeOf(runs_); ++node) partOf_.push_back(sets.rootOf(node));
    parts_.fill(sizeOf(runs_), [&](auto add) {
        for (const int node : massFactor_.order()) add(partOf_[node], node);
    });
}

void GlobalDelassus::loadMass(BlockLu<6>& target) const {
    target.clear();
    for (const MassBlock& block : mass_) target.at(block.row, block.column) = block.value;
}

/// Makes the runs H r.
void GlobalDelassus::spread(const Triples& r) {
    std::ranges::fill(runs_, Run{});
    for (int triple = 0; triple < sizeOf(r); ++triple) {
        for (const Term& term : terms_[triple]) {
            for (int i = 0; i < 6; ++i) runs_[term.node][i] += dot(term.rows[i], r[triple]);
        }
    }
}

Vec3 GlobalDelassus::gather(int triple, std::span<const Run> runs) const {
    Vec3 sum;
    for (const Term& term : terms_[triple]) {
        for (int i = 0; i < 6; ++i) sum += runs[term.node][i] * term.rows[i];
    }
    return sum;
}

void GlobalDelassus::apply(const Triples& r, Triples& u) {
    spread(r);
    massFactor_.solve(runs_);
    u.resize(r.size());
    for (int i = 0; i < sizeOf(r); ++i) u[i] = gather(i, runs_) + scaled(compliance_[i], r[i]);
}

bool GlobalDelassus::factor(std::span<const Mat3> gains) {
    fitPattern(gains);
    loadMass(factor_);
    gains_.assign(gains.begin(), gains.end());
    yields_.assign(gains.size(), kIdentity);
    for (int triple = 0; triple < sizeOf(gains); ++triple) {
        Mat3& gain = gains_[triple];
        if (isZero(gain)) continue;
        if (compliance_[triple] != Vec3{}) {
            yields_[triple] = inverse(kIdentity + product(gain, diagonal(compliance_[triple])));
            gain = product(yields_[triple], gain);
        }
        for (const Term& right : terms_[triple]) {
            std::array<Vec3, 6> gained;
            for (int j = 0; j < 6; ++j) gained[j] = gain * right.rows[j];
            for (const Term& left : terms_[triple]) {
                BlockLu<6>::Block& block = factor_.at(left.node, right.node);
                for (int i = 0; i < 6; ++i) {
                    for (int j = 0; j < 6; ++j) block[i][j] += dot(left.rows[i], gained[j]);
                }
            }
        }
    }
    return factor_.factor();
}

void GlobalDelassus::solve(Triples& x) {
    for (int i = 0; i < sizeOf(x); ++i) x[i] = yields_[i] * x[i];
    spread(x);
    factor_.solve(runs_);
    for (int i = 0; i < sizeOf(x); ++i) x[i] -= gains_[i] * gather(i, runs_);
}

void GlobalDelassus::scale(const Triples& scales) {
    for (int i = 0; i < sizeOf(scales); ++i) {
        compliance_[i] = scaled(compliance_[i], scaled(scales[i], scales[i]));
        for (Term& term : terms_[i]) {
            for (Vec3& row : term.rows) row = scaled(row, scales[i]);
        }
    }
}

std::vector<GlobalDelassus::Term> GlobalDelassus::responseTo(int triple) {
    std::vector<int> parts;
    for (const Term& term : terms_[triple]) {
        if (std::ranges::count(parts, partOf_[term.node]) == 0) parts.push_back(partOf_[term.node]);
    }
    std::vector<Term> response;
    for (const int part : parts) {
        for (const int node : parts_[part]) response.push_back({node, {}});
    }
    for (int k = 0; k < 3; ++k) {
        for (const Term& term : response) runs_[term.node] = {};
        for (const Term& term : terms_[triple]) {
            for (int i = 0; i < 6; ++i) runs_[term.node][i] = term.rows[i][k];
        }
        for (const int part : parts) massFactor_.solve(runs_, parts_[part]);
        for (Term& term : response) {
            for (int i = 0; i < 6; ++i) term.rows[i][k] = runs_[term.node][i];
        }
    }
    return response;
}

std::vector<Mat3> GlobalDelassus::diagonalBlocks() {
    std::vector<Mat3> blocks;
    for (int triple = 0; triple < sizeOf(terms_); ++triple) {
        const std::vector<Term> response = responseTo(triple);
        Mat3 sum = diagonal(compliance_[triple]);
        for (const Term& term : terms_[triple]) {
            sum = sum + innerProduct(term.rows, std::ranges::find(response, term.node, &Term::node)->rows);
        }
        blocks.push_back(sum);
    }
    return blocks;
}

BlockRows GlobalDelassus::matrix() {
    std::vector<std::vector<std::pair<int, const Term*>>> termsOn(runs_.size());
    for (int triple = 0; triple < sizeOf(terms_); ++triple) {
        for (const Term& term : terms_[triple]) termsOn[term.node].emplace_back(triple, &term);
    }
    BlockRows result;
    result.rows.resize(terms_.size());
    for (int column = 0; column < sizeOf(terms_); ++column) {
        result.rows[column].push_back({column, diagonal(compliance_[column])});
        for (const Term& response : responseTo(column)) {
            for (const auto& [row, term] : termsOn[response.node]) {
                std::vector<BlockRows::Block>& blocks = result.rows[row];
                if (blocks.empty() || blocks.back().column != column) blocks.push_back({column, {}});
                blocks.back().value = blocks.back().value + innerProduct(term->rows, response.rows);
            }
        }
    }
    return result;
}

std::vector<double> GlobalDelassus::velocities(const Triples& r, std::span<const double> momentum) {
    spread(r);
    for (int i = 0; i < sizeOf(momentum); ++i) runs_[i / 6][i % 6] += momentum[i];
    massFactor_.solve(runs_);
    std::vector<double> result(momentum.size());
    for (int i = 0; i < sizeOf(result); ++i) result[i] = runs_[i / 6][i % 6];
    return result;
}

Triples GlobalDelassus::speeds(std::span<const double> velocities) const {
    std::vector<Run> runs(runs_.size());
    for (int i = 0; i < sizeOf(velocities); ++i) runs[i / 6][i % 6] = velocities[i];
    Triples result(terms_.size());
    for (int i = 0; i < sizeOf(result); ++i) result[i] = gather(i, runs);
    return result;
}

double GlobalDelassus::matrixBlocks() const {
    std::vector<double> termsOnPart(runs_.size());
    for (const std::vector<Term>& terms : terms_) {
        for (const Term& term : terms) ++termsOnPart[partOf_[term.node]];
    }
    double blocks = 0;
    for (const double count : termsOnPart) blocks += count * count;
    return blocks;
}

double GlobalDelassus::factorWork() const {
    double assembly = 0;
    for (const std::vector<Term>& terms : terms_) assembly += 108.0 * sizeOf(terms) * sizeOf(terms);
    return assembly + factor_.factorWork();
}

}  // namespace jostle::exact
