#pragma once

#include <jostle/optimizer.h>

#include "engine/api/remembered.h"
#include "engine/solver/solver.h"

namespace jostle::v1 {

/// The answer to a Frame, in its order.
struct Answer {
    std::vector<JostleBodyResult> bodies;
    std::vector<JostleContactResult> contacts;
    std::vector<JostleJointResult> joints;
    std::vector<JostleRowResult> rows;
    SolveReport report;
};

/// A host's frame on its way through the solver, and the warm starts that go from one frame to the next.
class HostProblem {
public:
    /// Throws Error, and names the entry, if the frame makes no sense.
    void pose(const Frame& frame);

    /// Of the frame that was posed. Throws Error if the solve blows up. Only if it does not are its warm starts kept.
    void solve(const Frame& frame, const Params& params, Answer& answer);

    void forget();

private:
    struct BodyMemory {
        NodeMemory node;
        int placeNow = -1;  ///< In the frame that is posed, if it is there.
    };

    struct ContactMemory {
        int a = 0, b = 0;  ///< In the last frame's bodies.
        Vec3f anchorA, anchorB, normal;
        Vec3f force, torque;  ///< On b. The torque is the pair's resistance.
        std::uint16_t age = 0;
        bool continued = false;  ///< The frame that is posed has its id.
    };

    void poseBodies(const Frame& frame);
    void poseContacts(const Frame& frame);
    void warmContacts(const Frame& frame);
    void handOn(const ContactMemory& lost, int a, int b);
    void poseResistances(const Frame& frame);
    bool keepsLayout(const Params& params);
    void poseJoints(const Frame& frame);
    void poseRows(const Frame& frame);
    void answerBodies(const Frame& frame, Answer& answer) const;
    void answerConstraints(const Frame& frame, Answer& answer) const;
    void remember(const Frame& frame);

    jostle::Solver solver_;

    /// All that the solver's islands and clusters follow from, in the last solve and in this one.
    std::vector<double> layout_, newLayout_;
    Params lastParams_;

    // The bodies are the host's and one more, which stands for the world in contacts.
    std::vector<std::uint64_t> bodyIds_;
    std::vector<Inertia> inertias_;
    std::vector<jostle::Pose> poses_, startPoses_;
    std::vector<Twist> velocities_;
    std::vector<Wrench> loads_;
    std::vector<NodeMemory> nodes_;

    // The solver wants contacts sorted by pair.
    std::vector<std::pair<std::uint64_t, int>> order_;  ///< Each one's pair, and its place in the host's list.
    std::vector<int> placeOf_;                          ///< By the host's contacts: where each went.
    std::vector<jostle::Contact> contacts_;
    std::vector<ContactOutcome> outcomes_;
    std::vector<jostle::Vec3> bounces_;
    std::vector<Resistance> resistances_;
    std::vector<Vec3f> torques_;  ///< By contact: its pair's resistance.

    std::vector<Joint> joints_;
    std::vector<jostle::JointState> jointStates_;
    std::vector<GivenRow> rows_;

    Remembered<BodyMemory> lastBodies_;
    Remembered<ContactMemory> lastContacts_;
    Remembered<jostle::JointState> lastJoints_;
    Remembered<double> lastRows_;
};

}  // namespace jostle::v1
