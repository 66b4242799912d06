#include "engine/exact/methods.h"

namespace jostle::exact {
namespace {

constexpr int kSweepsPerSet = 50;

/// The triples that are loaded or closing, with the blocks of W among them. In a pile that is a quarter of W.
class WorkingSet {
public:
    void choose(System& system, const Triples& r, const Triples& u) {
        const auto takesPart = [&](int i) { return !system.law(i).isContact || r[i] != Vec3{} || u[i].x < 0; };
        rows_.clear();
        blocks_.clear();
        for (int i = 0; i < system.size(); ++i) {
            if (!takesPart(i)) continue;
            for (const BlockRows::Block& block : system.matrix().rows[i]) {
                if (takesPart(block.column)) blocks_.push_back(block);
            }
            const Mat3& own = system.diagonalBlock(i);
            const double response = std::max({own.column[0].x, own.column[1].y, own.column[2].z});
            rows_.push_back({i, sizeOf(blocks_), response > 0 ? 1 / response : 0});
        }
    }

    void sweep(const System& system, Triples& r, double relaxation) const {
        int place = 0;
        for (const auto& [triple, end, gain] : rows_) {
            const Law& law = system.law(triple);
            Vec3 u = system.offset()[triple];
            for (; place < end; ++place) u += blocks_[place].value * r[blocks_[place].column];
            u.x += law.friction * offAxis(u);
            r[triple] = law.project(r[triple] - relaxation * gain * u);
        }
    }

private:
    struct Row {
        int triple, end;
        double gain;
    };
    std::vector<Row> rows_;
    std::vector<BlockRows::Block> blocks_;
};

}  // namespace

void projectedSweeps(System& system, Progress& progress, Triples& r, int iterations, double relaxation) {
    WorkingSet set;
    Triples u;
    system.velocities(r, u);
    for (int done = 0; done < iterations && !progress.finished();) {
        const int sweeps = std::min({kSweepsPerSet, iterations - done, progress.iterationsLeft()});
        set.choose(system, r, u);
        for (int i = 0; i < sweeps; ++i) set.sweep(system, r, relaxation);
        done += sweeps;
        system.velocities(r, u);
        if (progress.report(Method::GaussSeidel, r, u, sweeps) == HUGE_VAL) return;
    }
}

}  // namespace jostle::exact
