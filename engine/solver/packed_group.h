#pragma once

#include <span>
#include <vector>

#include "engine/solver/context.h"
#include "engine/solver/joints/rigid_link.h"
#include "engine/solver/pass.h"
#include "engine/solver/sweep/device.h"
#include "engine/solver/sweep/linearize.h"
#include "engine/solver/sweep/review.h"

namespace jostle {

/// A substep's place in its step.
struct Substep {
    int index = 0, count = 1;

    [[nodiscard]] bool first() const { return index == 0; }
    [[nodiscard]] bool last() const { return index + 1 == count; }
};

struct PackedContact {
    int index = 0;                   ///< In the problem's list.
    std::uint32_t cluster : 31 = 0;  ///< Its label.
    std::uint32_t hubIsB : 1 = 0;

    /// From the hub's view of a direction to the contact's, and back.
    [[nodiscard]] float sign() const { return static_cast<float>(1 - 2 * static_cast<int>(hubIsB)); }
};

/// The packed arrays of a group of islands, and the way into them and out again.
class PackedGroup {
public:
    /// Sizes the arrays and fills in who touches whom.
    void arrange(const Problem& problem, const Layout& layout, const Layout::NodeTables& tables);

    /// Fills in the rows for the bodies' present poses and travel.
    void pack(const SolveContext& context, const Layout& layout, const Pass& pass);

    /// Fills in the links' rows again, and keeps their impulses.
    void repackLinks(const SolveContext& context, const Layout& layout, const Pass& pass);

    [[nodiscard]] const sweep::Arrays& arrays() const { return arrays_; }

    /// Runs the sweeps. Returns each one's mean squared error, which lasts until the next call [m^2/s^2].
    std::span<const float> sweepOn(SweepDevice& device, const sweep::Settings& settings);

    /// Gives the impulses to the constraints as forces. The first substep also notes what the contacts began from, and
    /// the last what became of them.
    void unpackForces(const Problem& problem, const Layout& layout, const Pass& pass, Substep substep);

    /// Gives the impulses to the constraints as their next first guess alone.
    void unpackGuesses(const Problem& problem, const Layout& layout, double h);

    /// After the bodies have moved: adds the joints' loads and work to their states. Returns the energy that rolling
    /// and spinning resistance took [J].
    [[nodiscard]] double bookLinks(const SolveContext& context, const Layout& layout, double h, double share) const;

    /// From the axes of a cluster's contact.
    [[nodiscard]] Vec3f inWorld(int slot, int lane, const Vec3f& impulse) const {
        return sweep::inWorld(sweep::ScalarLanes{lane}, slots_[slot], impulse);
    }

    /// By its place in the layout's list.
    [[nodiscard]] const RigidLink& rigidLink(int index) const { return rigidLinks_[index]; }

    /// What the impulses do to a node, as its scaled velocities.
    [[nodiscard]] const sweep::Segment* changesOf(const SolveContext& context, int node) const {
        return &velocities_[context.tables.segment[node]];
    }

    /// What they do to a body that is in no tree.
    [[nodiscard]] Twist changeOf(const SolveContext& context, BodyIndex body) const;

    /// Adds what they do to a block to `target`.
    void addChange(const SolveContext& context, int node, std::span<double> target) const;

private:
    void packScales(const SolveContext& context, const Layout& layout);
    Vec3f packLink(const SolveContext& context, const Layout& layout, const Pass& pass, int index);
    void arrangeBatch(const Layout& layout, const Layout::NodeTables& tables, int index);
    sweep::BatchRecords recordsOf(int batch) { return {records_.data(), firstRecords_[batch]}; }
    [[nodiscard]] Vec3f linkImpulseAt(int place) const;

    sweep::Arrays arrays_;
    std::vector<sweep::Batch> batches_;
    std::vector<sweep::Slot> slots_;
    std::vector<PackedContact> contacts_;  ///< Cluster after cluster.
    std::vector<sweep::Record> records_;   ///< That of the empty lanes, and then one for each of those.
    std::vector<sweep::LaneIndices> firstRecords_;
    std::vector<sweep::Link> links_;
    std::vector<RigidLink> rigidLinks_;  ///< In the layout's order.
    std::vector<sweep::Term> terms_;
    std::vector<sweep::Lanes> impulses_;
    std::vector<sweep::Segment> velocities_, firstAxes_, lastAxis_;
    std::vector<sweep::Change> changes_;
    std::vector<float> meanErrors_;
};

}  // namespace jostle
