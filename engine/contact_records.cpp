#include "engine/contact_records.h"

#include <algorithm>

#include "engine/base/hot.h"
#include "engine/math/contact_frame.h"
#include "engine/solver/motion.h"

namespace jostle {
namespace {

/// A slip of under this many times its island's residual cannot be told from the solver's error.
constexpr float kErrorsToSlip = 2;

/// A sleeper stands still, and will start from the force that it has.
ContactOutcome outcomeInSleep(const Contact& contact) {
    return {
        .predicted = contact.force, .slip = {}, .state = contact.age > 0 ? ContactState::Stick : ContactState::Open};
}

/// Fills `out` with one pair's records. `outcomes` is null for sleepers.
JOSTLE_HOT void recordPair(const LastStep& last, std::span<const Contact> points, const ContactOutcome* outcomes,
                           ContactRecord* out) {
    const Pose &a = last.startPoses[points[0].a], &b = last.startPoses[points[0].b];
    const Mat3 rotationA = toMatrix(a.orientation), rotationB = toMatrix(b.orientation);
    const int island = last.solve.islandAt(points[0].a, points[0].b);
    const float error2 = island < 0 ? 0 : square(kErrorsToSlip * last.solve.islands[island].residual);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Contact& contact = points[i];
        const ContactOutcome outcome = outcomes != nullptr ? outcomes[i] : outcomeInSleep(contact);
        const ContactGeometry at = locate(contact, a.position, rotationA, b.position, rotationB);
        const Mat3 frame = contactFrame(at.normal);
        const bool withinError = outcome.state == ContactState::Slip && squaredNorm(outcome.slip) < error2;
        std::size_t place = 0;
        for (std::size_t j = 0; j < points.size(); ++j) {
            place += static_cast<std::size_t>(points[j].point < contact.point + static_cast<int>(j < i));
        }
        out[place] = {.a = contact.a,
                      .b = contact.b,
                      .point = contact.point,
                      .position = 0.5 * (a.position + at.armA + b.position + at.armB),
                      .normal = at.normal,
                      .tangent1 = frame.column[1],
                      .tangent2 = frame.column[2],
                      .force = cast<double>(contact.meanForce),
                      .gap = at.gap,
                      .friction = contact.friction,
                      .cluster = contact.cluster,
                      .feature = contact.feature,
                      .predicted = outcome.predicted,
                      .slip = outcome.slip,
                      .residual = outcome.residual,
                      .age = std::max(0, contact.age - 1),
                      .state = withinError ? ContactState::Unconverged : outcome.state};
    }
}

}  // namespace

void recordContacts(const LastStep& last, std::span<const Contact> sleepers, std::vector<ContactRecord>& out) {
    if (last.startPoses.empty()) sleepers = {};  // A checkpoint knows nothing of the last step.
    std::span<const Contact> solved = last.contacts;
    out.resize(solved.size() + sleepers.size());
    for (std::size_t done = 0; done < out.size();) {
        const bool asleep = solved.empty() || (!sleepers.empty() && bodiesOf(sleepers[0]) < bodiesOf(solved[0]));
        std::span<const Contact>& list = asleep ? sleepers : solved;
        std::size_t count = 1;
        while (count < list.size() && bodiesOf(list[count]) == bodiesOf(list[0])) ++count;
        recordPair(last, list.first(count), asleep ? nullptr : &last.outcomes[last.contacts.size() - solved.size()],
                   &out[done]);
        list = list.subspan(count);
        done += count;
    }
}

}  // namespace jostle
