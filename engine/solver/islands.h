#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/base/buckets.h"
#include "engine/base/disjoint_sets.h"
#include "engine/base/parallel.h"
#include "engine/solver/problem.h"

namespace jostle {

/// The contacts of one pair of bodies that are in no tree, which stand together in Problem::contacts.
struct ContactRun {
    BodyIndex a = 0, b = 0;
    int first = 0, count = 0;
};

/// What a link between two nodes stands for.
struct LinkSource {
    enum class Kind : std::uint8_t { Joint, Resistance, BlockContact, TreeContact, GivenRow };

    int a = 0, b = 0;
    Kind kind = Kind::Joint;
    int index = 0;     ///< In the problem's list of that kind.
    int part = 0;      ///< Of a joint; see partsOf(). On a pair's first contact with a tree, the number of them.
    double lever = 0;  ///< The size of its bodies, by which angles are compared with lengths [m].

    double islandMass = 0;
    double islandReach = 0;  ///< A bound on the size of what its island's joints connect [m].

    bool islandHasLoop = false;  ///< Its joints close a loop, counting all that has no mass as one body.

    [[nodiscard]] JOSTLE_PORTABLE bool isJoint() const { return kind == Kind::Joint; }
    [[nodiscard]] JOSTLE_PORTABLE bool isJointOrRow() const { return isJoint() || kind == Kind::GivenRow; }
    [[nodiscard]] JOSTLE_PORTABLE bool isContact() const {
        return kind == Kind::BlockContact || kind == Kind::TreeContact;
    }
};

/// The sets of moving nodes that contacts and joints connect. They are numbered by their first node.
class Islands {
public:
    void find(const Problem& problem);

    /// Whether find() would change nothing, for a problem that differs from its last only in contacts and resistances.
    [[nodiscard]] bool stillHold(const Problem& problem) const;

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] int islandOf(int node) const { return islandOf_[node]; }
    [[nodiscard]] std::span<const int> nodesOf(int island) const { return nodesByIsland_[island]; }
    [[nodiscard]] std::span<const int> runsOf(int island) const { return runsByIsland_[island]; }
    [[nodiscard]] std::span<const int> linksOf(int island) const { return linksByIsland_[island]; }

    /// In its runs.
    [[nodiscard]] int contactsOf(int island) const { return contactCounts_[island]; }

    /// Of its rigid bodies [kg].
    [[nodiscard]] double massOf(int island) const { return masses_[island]; }

    /// The harmonic mean of its rigid bodies' radii of gyration  [m].
    [[nodiscard]] double bodySizeOf(int island) const { return 1 / inverseSizes_[island]; }

    /// The mass of all that a rigid body touches [kg].
    [[nodiscard]] double massAround(BodyIndex body) const { return massAround_[body]; }

    [[nodiscard]] const ContactRun& run(int index) const { return runs_[index]; }
    [[nodiscard]] const LinkSource& link(int index) const { return links_[index]; }

private:
    void listRuns(const Problem& problem);
    void listLinks(const Problem& problem);
    void number(const Problem& problem);
    void weighContacts(const Problem& problem);
    void listAndWeighNodes(const Problem& problem);
    void describeLinks(const Problem& problem);

    Collector<ContactRun> collector_;
    std::vector<ContactRun> runs_;
    std::vector<LinkSource> links_;
    DisjointSets sets_;
    std::vector<int> islandOf_, contactCounts_;
    std::vector<double> masses_, massAround_, inverseSizes_, reaches_;
    Buckets nodesByIsland_, runsByIsland_, linksByIsland_;
    int count_ = 0;
};

}  // namespace jostle
