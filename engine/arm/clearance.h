#pragma once

#include "engine/arm/linkage.h"

namespace jostle {

/// The gaps to keep [m]. A negative one allows touching.
struct Margins {
    double links = 0;  ///< Between the arm and other bodies.
    double load = 0;   ///< Between what it carries and other bodies.
    double self = 0;   ///< Among its links and the load.
};

/// Tells whether an arm would keep clear of itself and of all other bodies, as they stand now.
class Clearance {
public:
    /// It takes no notice of the body `ignored`.
    Clearance(Linkage& linkage, const Margins& margins, const std::optional<Load>& load, BodyIndex ignored = kWorld);

    /// Narrows the margin of each pair that is nearer than it at these positions, where the arm has to be.
    void tolerate(const JointValues& positions);

    [[nodiscard]] bool isClear(const JointValues& positions);

    /// Of the straight move in the joints, but for its start.
    [[nodiscard]] bool isClear(const JointValues& from, const JointValues& to);

private:
    struct Solid {
        BodyIndex body = 0;
        const Shape* shape = nullptr;
        double radius = 0;  ///< Round the centre of its bounding box.
        Pose origin;
    };
    struct Pair {
        int mover = 0, other = 0;
        double margin = 0;
    };

    void add(BodyIndex body);
    void place(const JointValues& positions);
    [[nodiscard]] std::optional<double> gapUnderMargin(const Pair& pair);
    [[nodiscard]] bool isClearAsPlaced();
    [[nodiscard]] std::vector<Pose> moverPoses() const;
    [[nodiscard]] double travel(const std::vector<Pose>& from, const std::vector<Pose>& to) const;

    Linkage& linkage_;
    std::optional<Load> load_;
    std::vector<Solid> solids_;  ///< The movers first: the links, then the load.
    int moverCount_ = 0;
    std::vector<Pair> pairs_;
};

}  // namespace jostle
