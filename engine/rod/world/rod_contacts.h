// Finds where rods touch each other, themselves and bodies.
#pragma once

#include "engine/base/parallel.h"
#include "engine/collision/bounds_tree.h"
#include "engine/report.h"
#include "engine/rod/closest.h"
#include "engine/rod/shape.h"
#include "engine/rod/world/rod_set.h"

namespace jostle::rod {

/// A point on a rod, a body or the world.
struct Attachment {
    BodyIndex body = kWorld;  ///< For a rod, its tip.
    Vec3 point;               ///< World frame.
    int rod = -1;
    Site site{};
    double along = -1;  ///< From the rod's clamp [m].
};

struct Meeting {
    Attachment a, b;  ///< On their surfaces, with a.body <= b.body.
    Vec3 normal;      ///< From a to b.
    double gap = 0;   ///< [m]

    /// Otherwise the distance still falls along the rod, and this is one of a row of points where it lies along the
    /// other.
    bool nearest = false;
    double spacing = 0;  ///< Of such points [m].

    // From the contact that it continues.
    Vec3 force{};
    int point = -1;
    int age = -1;  ///< As in ContactRecord; -1 if that bore no load.
};

/// A rod as the search sees it.
struct RodView {
    std::span<const Arc> arcs;
    std::span<const Vec3> velocities;  ///< Of each element's start, and of the tip. Empty at rest.
};

struct Outlook {
    const Model& model;
    std::span<const Pose> poses;
    std::span<const Twist> velocities;
    std::span<const RodView> rods;
    std::span<const ContactRecord> previous;
    double h = 0;       ///< It finds what may close within this time [s]...
    double margin = 0;  ///< ...or is within this gap, and a fall of that long [m].
    bool smooth = true;
};

/// It keeps scratch memory only.
class MeetingFinder {
public:
    /// Replaces `out`, sorted by bodies and then along the rod.
    void find(const Outlook& outlook, std::vector<Meeting>& out);

private:
    struct Stretch {
        int rod = 0;
        Vec3 first, last;  ///< The velocities of its span's ends.
    };

    void laySpans(const Outlook& outlook);
    void pairWithBodies(const Outlook& outlook);
    [[nodiscard]] Vec3 velocityAt(int span, double s) const;
    [[nodiscard]] Attachment attachmentAt(const Outlook& outlook, int span, double s, const Vec3& point) const;
    void meetSpans(const Outlook& outlook, int first, int second, std::vector<Meeting>& out) const;
    void meetBody(const Outlook& outlook, BodyIndex index, int place, std::vector<Meeting>& out) const;

    std::vector<Span> spans_;
    std::vector<Stretch> stretches_;
    std::vector<Bounds> bounds_;
    std::vector<int> everySpan_, found_;
    Vec3 drift_;  ///< The mean velocity. Boxes are swept as seen from that, so that moving together makes no pairs.
    BoundsTree tree_;
    std::vector<std::pair<BodyIndex, int>> bodyPairs_;
    Collector<Meeting> collector_;
    std::vector<Meeting> ofBodies_;
};

}  // namespace jostle::rod
