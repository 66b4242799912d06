#include "engine/solver/solver.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <ranges>
#include <tuple>
#include <utility>

#include "engine/base/parallel.h"
#include "engine/learn/online_prior.h"
#include "engine/solver/body_steps.h"
#include "engine/solver/group_solver.h"
#include "engine/solver/trees/tree_loads.h"

namespace jostle {
namespace {

/// Islands are packed into a group up to this many constraints and nodes: enough to fill the lanes of every colour.
constexpr int kGroupSize = 1024;

/// Room for fewer constraints and nodes than this is not worth giving back.
constexpr int kLeastIdleWeight = 16 * kGroupSize;

constexpr int kContactsPerTask = 8192;

constexpr int kMostProjections = 3;

/// A block has no one mass. This is what one contact feels along its normal, and an island adds them up.
double blockMassAt(const Problem& problem, std::span<const BlockScale> scales, const BlockContact& contact) {
    double response = 0;
    for (const BlockContact::End* end : {&contact.a, &contact.b}) {
        for (int i = 0; end->block >= 0 && i < sizeOf(problem.blocks[end->block]->velocity); ++i) {
            response += square(dot(contact.normal, scales[end->block].scaledJacobian(end->jacobian, i)));
        }
    }
    return response > 0 ? 1 / response : 0;
}

const PriorWeights* priorFor(const Params& params, const SolveOptions& options) {
    if (params.solver != SolverKind::Optimizer || params.prior == PriorMode::Off) return nullptr;
    return params.prior == PriorMode::On && options.prior != nullptr ? options.prior : &kAnalyticPrior;
}

}  // namespace

class Solver::Work {
public:
    SolveReport solve(Problem& problem, const Params& params, std::span<NodeMemory> memory, const SolveOptions& options,
                      StageClock& clock) {
        SweepDevice& device =
            params.solver == SolverKind::Optimizer && options.device != nullptr ? *options.device : *cpu_;
        prepareNodes(problem);
        prepareTrees(problem, options.continues);
        tables_.segment.resize(problem.nodeCount());
        tables_.place.resize(problem.nodeCount());
        const SolveContext context{{problem, motions_}, blockScales_, trees_, {tables_.segment, tables_.place}};
        markEmbeddedBodies(problem);
        clock.lap(Stage::Setup);

        arrange(problem, params, memory, std::exchange(projected_, false) && options.continues);
        clock.lap(Stage::Clustering);
        const PriorWeights* prior = priorFor(params, options);
        forEach(groupCount_, 1,
                [&](int group) { groups_[group].advance({context, params, device, efforts_, prior, options.tap}); });
        forEach(islands_.count(), 2048,
                [&](int island) { efforts_[island].remember(islands_.nodesOf(island), memory); });
        moveDrivenBodies(problem);
        bookTreeLoads(context, wrenches_);
        if (options.details != nullptr) gatherDetails(problem, *options.details);
        SolveReport report = gatherReport(clock);
        if (prior != nullptr) report.prior = gatherGuesses(*prior, options);

        updateContacts(problem, context, options);
        if (params.solver == SolverKind::Baseline || params.projectionSweeps == 0) return report;
        for (int round = 1;; ++round) {
            const bool deep = anyIndex(sizeOf(problem.contacts), kContactsPerTask, [&](int i) {
                const Contact& contact = problem.contacts[i];
                return contact.gap < -kDeepOverlap && context.bodies.gapToProject(contact, contact.gap) == contact.gap;
            });
            arrange(problem, params, memory, !options.collideAgain || islands_.stillHold(problem));
            clock.lap(Stage::Clustering);
            forEach(groupCount_, 1, [&](int group) { groups_[group].project({context, params, device, efforts_}); });
            forEach(islands_.count(), 2048,
                    [&](int island) { efforts_[island].rememberWork(islands_.nodesOf(island), memory); });
            clock.lap(Stage::Projection);
            if (!deep || round == kMostProjections) break;
            updateContacts(problem, context, options);
        }
        projected_ = true;
        return report;
    }

private:
    static void updateContacts(Problem& problem, const SolveContext& context, const SolveOptions& options) {
        if (options.collideAgain) {
            options.collideAgain(problem);
        } else {
            for (Contact& contact : problem.contacts) {
                contact.gap = static_cast<float>(context.bodies.locate(contact).gap);
            }
        }
    }

    void prepareNodes(const Problem& problem) {
        motions_.resize(problem.inertias.size());
        forEach(sizeOf(motions_), 2048, [&](int body) { motions_[body] = motionOf(problem, body); });
        blockScales_.resize(problem.blocks.size());
        forEach(sizeOf(blockScales_), 1, [&](int block) {
            blockScales_[block].prepare(*problem.blocks[block]);
            std::ranges::fill(problem.blocks[block]->displacement, 0);
        });
    }

    void prepareTrees(Problem& problem, bool sameJoints) {
        if (!sameJoints) forest_.find(problem.joints, problem.inertias);
        trees_.resize(forest_.trees().size());
        problem.forest = trees_.empty() ? nullptr : &forest_;
        forEach(sizeOf(trees_), 8, [&](int tree) { trees_[tree].begin(forest_.trees()[tree], {problem, motions_}); });
    }

    void markEmbeddedBodies(const Problem& problem) {
        const auto isDeep = [&](int i) { return problem.contacts[i].gap < -kDeepOverlap; };
        if (!anyIndex(sizeOf(problem.contacts), kContactsPerTask, isDeep)) return;
        for (const Contact& contact : problem.contacts) {
            if (contact.gap >= -kDeepOverlap) continue;
            for (const BodyIndex body : {contact.a, contact.b}) {
                if (problem.moves(body)) motions_[body].gentleParting = gentlePartingOf(problem, body);
            }
        }
    }

    void moveDrivenBodies(const Problem& problem) {
        const Bodies atEnd{problem, motions_, problem.dt};
        for (BodyIndex body = 0; body < sizeOf(motions_); ++body) {
            if (motions_[body].driven) place(problem.poses[body], motions_[body], atEnd.poseOf(body));
        }
    }

    void weighBlocks(const Problem& problem) {
        if (problem.blockContacts.empty()) return;
        for (int island = 0; island < islands_.count(); ++island) {
            for (const int index : islands_.linksOf(island)) {
                const LinkSource& link = islands_.link(index);
                if (link.kind == LinkSource::Kind::BlockContact) {
                    efforts_[island].mass += blockMassAt(problem, blockScales_, problem.blockContacts[link.index]);
                }
            }
        }
    }

    /// With the `sameContacts` as last time, the islands stay, and so do the groups unless their substeps change.
    void arrange(const Problem& problem, const Params& params, std::span<const NodeMemory> memory, bool sameContacts) {
        if (!sameContacts) islands_.find(problem);
        planEffort(problem, islands_, params, memory, efforts_);
        weighBlocks(problem);
        for (const TreeBlock& tree : trees_) {
            efforts_[islands_.islandOf(tree.tree().links[0].body)].follow(tree.fastestVibration() * problem.dt);
        }
        if (sameContacts && std::ranges::equal(efforts_, groupedSubsteps_, {}, &IslandEffort::substeps)) return;

        groupedSubsteps_.resize(efforts_.size());
        std::ranges::transform(efforts_, groupedSubsteps_.begin(), &IslandEffort::substeps);
        formGroups();
        std::ranges::fill(tables_.segment, 0);
        forEach(groupCount_, 1, [&](int group) { groups_[group].arrange(problem, islands_, params, tables_); });
    }

    /// Large islands come first, so that they start early and keep meeting the same scratch memory.
    void formGroups() {
        const auto weight = [&](int island) {
            return efforts_[island].constraints() + sizeOf(islands_.nodesOf(island));
        };
        const auto kind = [&](int island) {
            return std::tuple(weight(island) < kGroupSize / 2, efforts_[island].substeps, efforts_[island].scale);
        };
        order_.resize(islands_.count());
        std::iota(order_.begin(), order_.end(), 0);
        const auto byKind = [&](int island) { return std::pair(kind(island), island); };
        if (!std::ranges::is_sorted(order_, {}, byKind)) std::ranges::sort(order_, {}, byKind);

        groupCount_ = 0;
        weights_.clear();
        int filled = 0;
        for (const int island : order_) {
            if (groupCount_ == 0 || filled + weight(island) > kGroupSize ||
                kind(island) != kind(groups_[groupCount_ - 1].members[0])) {
                if (++groupCount_ > sizeOf(groups_)) groups_.emplace_back();
                groups_[groupCount_ - 1].members.clear();
                filled = 0;
            }
            groups_[groupCount_ - 1].members.push_back(island);
            filled += weight(island);
            weights_.resize(groupCount_);
            weights_.back() = filled;
        }
        releaseIdleMemory();
    }

    /// When many islands merge into one, or one falls apart, the groups would come to hold their memory twice.
    void releaseIdleMemory() {
        weights_.resize(groups_.size());
        heaviest_.resize(groups_.size());
        int idle = 0;
        for (int group = 0; group < sizeOf(groups_); ++group) {
            heaviest_[group] = std::max(heaviest_[group], weights_[group]);
            idle += heaviest_[group] > 2 * weights_[group] ? heaviest_[group] : 0;
        }
        if (idle < std::max(kLeastIdleWeight, std::reduce(weights_.begin(), weights_.end()) / 8)) return;
        for (int group = 0; group < sizeOf(groups_); ++group) {
            if (heaviest_[group] <= 2 * weights_[group]) continue;
            GroupSolver fresh;
            fresh.members = std::move(groups_[group].members);
            groups_[group] = std::move(fresh);
            heaviest_[group] = weights_[group];
        }
    }

    void gatherDetails(const Problem& problem, SolveDetails& out) {
        out.islandOf.assign(problem.nodeCount(), -1);
        out.islands.clear();
        out.guesses.clear();
        // Curves that are not needed now keep their memory for a later step.
        std::ranges::move(spareCurves_ | std::views::reverse, std::back_inserter(out.curves));
        spareCurves_.clear();
        int curves = 0;
        for (GroupSolver& group : std::span(groups_).first(groupCount_)) {
            for (int member = 0; member < sizeOf(group.members); ++member) {
                const int island = group.members[member];
                if (efforts_[island].constraints() == 0) continue;
                for (const int node : islands_.nodesOf(island)) out.islandOf[node] = sizeOf(out.islands);
                out.islands.push_back(group.log().report(member, efforts_[island], out.curves, curves));
            }
        }
        for (; sizeOf(out.curves) > curves; out.curves.pop_back()) spareCurves_.push_back(std::move(out.curves.back()));
    }

    /// Takes every so many of the groups' results, in their fixed order.
    [[nodiscard]] PriorReport gatherGuesses(const PriorWeights& weights, const SolveOptions& options) const {
        PriorReport report;
        int results = 0;
        for (const GroupSolver& group : std::span(groups_).first(groupCount_)) {
            report.guesses += group.prior().guesses();
            report.kept += group.prior().kept();
            report.sweepsSaved += group.prior().guesses() * group.prior().sweepsSaved();
            results += sizeOf(group.prior().results());
        }
        report.sweepsSaved /= std::max(report.guesses, 1);

        const int stride = chunkCount(results, OnlinePrior::kLessonsPerStep);
        int seen = 0;
        for (const GroupSolver& group : std::span(groups_).first(groupCount_)) {
            for (const auto& [record, lesson] : group.prior().results()) {
                if (seen++ % stride != 0) continue;
                report.error += square(lesson.predictedBy(weights) - lesson.solved);
                report.plainError += square<double>(lesson.solved);
                if (options.details != nullptr) options.details->guesses.push_back(record);
                if (options.lessons != nullptr) options.lessons->push_back(lesson);
            }
        }
        return report;
    }

    SolveReport gatherReport(StageClock& clock) const {
        SolveReport report;
        StageClock::Times shares{};
        for (const GroupSolver& group : std::span(groups_).first(groupCount_)) {
            report.contacts += group.layout().contactCount;
            for (const Layout::Link& link : group.layout().links) {
                report.contacts += static_cast<int>(link.source.kind == LinkSource::Kind::TreeContact);
            }
            report.clusters += sizeOf(group.layout().clusters);
            report.sweeps = std::max(report.sweeps, group.sweeps());
            report.impactLoss += group.impactLoss();
            report.resistanceLoss += group.resistanceLoss();
            for (std::size_t stage = 0; stage < shares.size(); ++stage) shares[stage] += group.clock().ms()[stage];
        }
        report.islands = islands_.count();
        for (const IslandEffort& effort : efforts_) {
            report.substeps = std::max(report.substeps, effort.substeps);
            report.newtonSteps += effort.newtonSteps;
            report.starvedIslands += static_cast<int>(effort.starved);
            report.unsolvedIslands += static_cast<int>(effort.unsolved);
            report.residual = std::max(report.residual, effort.residual);
        }
        clock.lap(shares);
        return report;
    }

    std::shared_ptr<SweepDevice> cpu_ = makeCpuDevice(availableInstructionSets().back());
    std::vector<Motion> motions_;
    std::vector<BlockScale> blockScales_;
    Forest forest_;
    std::vector<TreeBlock> trees_;
    std::vector<Wrench> wrenches_;
    Islands islands_;
    std::vector<IslandEffort> efforts_;
    Layout::NodeTables tables_;
    std::vector<int> order_, groupedSubsteps_;
    std::vector<Convergence> spareCurves_;
    std::vector<GroupSolver> groups_;
    std::vector<int> weights_,
        heaviest_;  ///< By group: its constraints and nodes now, and the most that it has room for.
    int groupCount_ = 0;
    bool projected_ = false;  ///< The last call ended with a projection, whose islands and groups are still here.
};

Solver::Solver() : work_(std::make_unique<Work>()) {}
Solver::~Solver() = default;

SolveReport Solver::solve(Problem problem, const Params& params, std::span<NodeMemory> memory,
                          const SolveOptions& options, StageClock& clock) {
    return work_->solve(problem, params, memory, options, clock);
}

}  // namespace jostle
