// The rigid bodies, as the rods' substeps see them. One that a rod holds or touches is a *partner*: it is solved with
// the rods, under its own contacts and joints. Any other keeps its velocity.
//
// The partners' real step comes afterwards, in the solver. They enter it with their mean velocity of these substeps,
// and with loads that cancel the forces counted here. Where the solver agrees they move just as foreseen, and where it
// does not, only the difference acts. Either way they get the rods' whole impulse.
#pragma once

#include "engine/base/disjoint_sets.h"
#include "engine/model/inertia.h"
#include "engine/model/params.h"
#include "engine/rod/chain.h"
#include "engine/rod/world/rod_contacts.h"

namespace jostle {
struct State;
}

namespace jostle::rod {

/// Up to three rows between two points, or between two bodies' spins.
struct Link {
    Attachment a, b;
    Mat3 axes;  ///< A column of zeros is no row.
    bool cone = false, angular = false;
    double friction = 0;
    Vec3 allowed{};  ///< See Constraint.
    Vec3 force{};    ///< On b, world frame: the first guess, then the answer.
};

struct Partner {
    BodyIndex body = 0;
    SixBySix mass{};  ///< About its centre, with its rods'. Then the inverse of that's Cholesky factor.
    Six momentum{};
    Wrench steady{};       ///< What acts on it in this substep, beside rods and rows.
    Wrench counted{};      ///< The impulse of all but the rods, so far.
    Twist travel{};        ///< Its velocity, summed over the time so far.
    Twist lateChange{};    ///< From its mean velocity to its last.
    bool engaged = false;  ///< A rod has acted on it.
    bool tied = false;     ///< A joint or another body has. Otherwise these substeps are all there is to its step.

    void addRod(const SixBySix& atClamp, const Vec3& arm);
    void factor();

    /// From an impulse, or a row's Jacobian, to scaled velocities.
    template <class T>
    [[nodiscard]] std::array<T, 6> scale(const std::array<T, 6>& impulse) const {
        std::array<T, 6> scaled{};
        for (int i = 0; i < 6; ++i) {
            for (int j = 0; j <= i; ++j) scaled[i] += mass[i][j] * impulse[j];
        }
        return scaled;
    }
    [[nodiscard]] Twist velocityOf(std::span<const double> scaled) const;
};

/// An impulse or a Jacobian at a point, taken to a centre from which that lies at `arm`.
template <class T>
std::array<T, 6> aboutCentre(std::array<T, 6> at, const Vec3& arm) {
    at[3] += arm.y * at[2] - arm.z * at[1];
    at[4] += arm.z * at[0] - arm.x * at[2];
    at[5] += arm.x * at[1] - arm.y * at[0];
    return at;
}

class Partners {
public:
    /// All its arguments must last until handOver().
    void begin(const Model& model, const Params& params, const State& state, std::span<const Wrench> loads);

    /// Makes a partner of a body that forces move, of all that is jointed to it, and of those near it in a pile.
    void admit(BodyIndex body);

    /// Gives the partners from `first` on their own masses and momenta, and their steady loads.
    void weigh(int first);

    /// Appends the partners' contacts and joints.
    void addLinks(double h, std::vector<Link>& out) const;

    /// Takes those back with their forces, and moves all bodies on. The partners' velocities must have been set.
    void advance(std::span<const Link> links, double h);

    /// Moves one on, and leaves its velocity as it is.
    void displace(Partner& partner, const Twist& by);

    /// Sets the engaged partners' velocities for the solver, and returns all bodies' loads.
    std::span<const Wrench> handOver(State& state);

    /// After the solver, gives them the velocities with which they end.
    void finish(State& state) const;

    [[nodiscard]] int placeOf(BodyIndex body) const { return body == kWorld ? -1 : places_[body]; }

    std::vector<Partner> all;
    std::vector<Pose> poses;  ///< Of all bodies.
    std::vector<Twist> velocities;

private:
    /// A contact, or a joint's rows.
    struct Tie {
        enum class Kind : std::uint8_t { Contact, Linear, Angular } kind;
        int index;
        Vec3 force;
    };

    [[nodiscard]] bool isFree(BodyIndex body) const;
    void tie(int first);
    [[nodiscard]] Link contactLink(const Tie& tie, double h) const;
    [[nodiscard]] Link jointLink(const Tie& tie) const;
    void addAt(BodyIndex body, Wrench Partner::* sum, const Vec3& point, const Wrench& more);

    const Model* model_ = nullptr;
    const Params* params_ = nullptr;
    const State* state_ = nullptr;
    std::span<const Wrench> loads_;
    double elapsed_ = 0;  ///< [s]
    std::vector<int> places_;
    std::vector<Tie> ties_;
    std::vector<Wrench> handed_;
    DisjointSets groups_;
};

}  // namespace jostle::rod
