#pragma once

#include <span>
#include <vector>

#include "engine/base/buckets.h"
#include "engine/base/disjoint_sets.h"
#include "engine/solver/problem.h"

namespace jostle {

/// The contacts of one pair of bodies, which stand together in Problem::contacts.
struct ContactRun {
    BodyIndex a = 0, b = 0;
    int first = 0, count = 0;
};

/// A joint or a block's contact, between two nodes.
struct LinkSource {
    int a = 0, b = 0;
    int index = 0;  ///< In Problem::joints or Problem::blockContacts.
    bool isJoint = false;
    double islandMass = 0;
};

/// The sets of moving nodes that contacts and joints connect. They are numbered by their first node.
class Islands {
public:
    void find(const Problem& problem);

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] std::span<const int> nodesOf(int island) const { return nodesByIsland_[island]; }
    [[nodiscard]] std::span<const int> runsOf(int island) const { return runsByIsland_[island]; }
    [[nodiscard]] std::span<const int> linksOf(int island) const { return linksByIsland_[island]; }

    /// Of its rigid bodies [kg].
    [[nodiscard]] double massOf(int island) const { return masses_[island]; }

    /// The mass of all that a rigid body touches [kg].
    [[nodiscard]] double massAround(BodyIndex body) const { return massAround_[body]; }

    [[nodiscard]] const ContactRun& run(int index) const { return runs_[index]; }
    [[nodiscard]] const LinkSource& link(int index) const { return links_[index]; }

private:
    void listConstraints(const Problem& problem);
    void weigh(const Problem& problem);

    std::vector<ContactRun> runs_;
    std::vector<LinkSource> links_;
    DisjointSets sets_;
    std::vector<int> islandOf_;
    std::vector<double> masses_, massAround_;
    Buckets nodesByIsland_, runsByIsland_, linksByIsland_;
    int count_ = 0;
};

}  // namespace jostle
