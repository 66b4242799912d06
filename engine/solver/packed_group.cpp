#include "engine/solver/packed_group.h"

#include <algorithm>
#include <array>
#include <limits>

#include "engine/base/hot.h"
#include "engine/base/parallel.h"
#include "engine/solver/block_contacts.h"
#include "engine/solver/contact_velocity.h"
#include "engine/solver/kernels.h"
#include "engine/solver/sweep/link_formulas.h"
#include "engine/solver/trees/tree_contacts.h"

namespace jostle {
namespace {

using namespace sweep;

constexpr int kBatchesPerTask = 8;

/// Colours scatter a batch's contacts all over the list, so the processor cannot guess the next ones.
constexpr int kClustersAhead = 4;

void prefetchContacts(const Problem& problem, const Layout& layout, int lane) {
    if (lane >= sizeOf(layout.laneClusters) || layout.laneClusters[lane] < 0) return;
    for (const ContactRun& run : layout.runsOf(layout.clusters[layout.laneClusters[lane]])) {
        for (const Contact& contact : problem.contacts.subspan(run.first, run.count)) {
            __builtin_prefetch(&contact.a);
            __builtin_prefetch(&contact.radiusA);
            __builtin_prefetch(&contact.force.z);
        }
    }
}

/// Calls visit(cluster, lane, slot within the batch, contact) for each contact of a batch.
template <class Visit>
void forEachContact(const Problem& problem, const Layout& layout, int batch, const Visit& visit) {
    for (int lane = 0; lane < kLanes; ++lane) {
        prefetchContacts(problem, layout, batch * kLanes + lane + kClustersAhead);
        const int index = layout.laneClusters[batch * kLanes + lane];
        if (index < 0) return;
        const Layout::Cluster& cluster = layout.clusters[index];
        int slot = 0;
        for (const ContactRun& run : layout.runsOf(cluster)) {
            for (Contact& contact : problem.contacts.subspan(run.first, run.count)) {
                visit(cluster, lane, slot++, contact);
            }
        }
    }
}

int termCount(const Problem& problem, const LinkSource& source) {
    return segmentsOf(problem, source.a) + (problem.inOneTree(source.a, source.b) ? 0 : segmentsOf(problem, source.b));
}

JOSTLE_HOT void gatherContacts(const SolveContext& context, const Layout& layout, const Pass& pass, int index,
                               std::span<ContactLanes> lanes) {
    const double perH = 1 / pass.h;

    forEachContact(context.problem(), layout, index,
                   [&](const Layout::Cluster& cluster, int lane, int k, const Contact& contact) {
                       const ContactGeometry at = context.bodies.locate(contact);
                       const double gap = pass.isProjection() ? context.bodies.gapToProject(contact, at.gap) : at.gap;
                       Vec3 bias = pass.law.allowance(gap, contact.force != Vec3f{}) * perH * at.normal;
                       if (!pass.isProjection()) bias += freeVelocity(context.bodies, contact, at, pass.h);
                       const bool hubIsA = contact.a == cluster.hub;
                       const float sign = hubIsA ? 1 : -1;
                       const ScalarLanes access{lane};

                       store(access, lanes[k].normal, sign * contact.normal);
                       store(access, hubIsA ? lanes[k].hubArm : lanes[k].otherArm, cast<float>(at.armA));
                       store(access, hubIsA ? lanes[k].otherArm : lanes[k].hubArm, cast<float>(at.armB));
                       store(access, lanes[k].bias, sign * cast<float>(bias));
                       if (pass.warmStart) {
                           store(access, lanes[k].impulse, sign * static_cast<float>(pass.h) * contact.force);
                       }
                   });
}

static_assert(kOpen == static_cast<int>(ContactState::Open) && kStick == static_cast<int>(ContactState::Stick) &&
              kSlip == static_cast<int>(ContactState::Slip) &&
              kUnconverged == static_cast<int>(ContactState::Unconverged));

/// Writes one substep's answers into the contacts.
struct ContactWriter {
    const Problem& problem;
    bool warmStart, first;
    float share;  ///< The substep's part of the step.

    /// Null if nobody asks for it.
    [[nodiscard]] ContactOutcome* outcomeOf(const Contact& contact) const {
        return problem.outcomes.empty() ? nullptr : &problem.outcomes[&contact - problem.contacts.data()];
    }

    void noteForce(Contact& contact, const Vec3f& force) const {
        if (ContactOutcome* outcome = outcomeOf(contact); outcome != nullptr && first && warmStart) {
            outcome->predicted = contact.force;
        }
        contact.force = force;
        contact.meanForce = (first ? Vec3f{} : contact.meanForce) + share * force;
    }

    void noteReview(Contact& contact, const Review<float>& review) const {
        constexpr int kOldest = std::numeric_limits<decltype(contact.age)>::max();
        const auto state = static_cast<ContactState>(static_cast<int>(review.state));
        const int loaded = static_cast<int>(state != ContactState::Open);
        contact.age = static_cast<std::uint16_t>(loaded * std::min(contact.age + 1, kOldest));
        if (ContactOutcome* outcome = outcomeOf(contact)) {
            outcome->slip = review.slip;
            outcome->residual = review.residual;
            outcome->state = state;
        }
    }
};

/// Its slip is in the world frame.
Review<float> reviewLink(const Arrays& arrays, const Link& link, const Vec3f& impulse, float leastSlip) {
    Review<float> review{};
    forLaw(arrays.friction, [&]<Friction Law> {
        review = reviewContact<Law>(impulse, linkSpeeds(arrays, link), link.response, link.friction, arrays.polygon,
                                    leastSlipSquared(leastSlip, link.bias));
    });
    review.slip = link.arcFrame * review.slip;
    return review;
}

}  // namespace

void PackedGroup::arrange(const Problem& problem, const Layout& layout, const Layout::NodeTables& tables) {
    batches_.resize(layout.laneClusters.size() / kLanes);
    int slotCount = 0;
    for (int i = 0; i < sizeOf(batches_); ++i) {
        const int largest = layout.clusters[layout.laneClusters[std::size_t{kLanes} * i]].size;
        batches_[i] = {{}, {}, {}, slotCount, largest, 0};
        slotCount += largest;
    }
    if (slotCount > sizeOf(slots_)) slots_.resize(slotCount);
    forEach(sizeOf(batches_), 4 * kBatchesPerTask, [&](int index) {
        Batch& batch = batches_[index];
        for (Slot& slot : std::span(slots_).subspan(batch.firstSlot, batch.slotCount)) {
            slot.other = {};
            slot.friction = {};
        }
        forEachContact(problem, layout, index, [&](const Layout::Cluster& cluster, int lane, int k, Contact& contact) {
            batch.hub.lane[lane] = tables.segment[cluster.hub];
            batch.size.lane[lane] = static_cast<float>(cluster.size);
            batch.clusterCount = lane + 1;
            Slot& slot = slots_[batch.firstSlot + k];
            slot.other.lane[lane] = tables.segment[contact.a == cluster.hub ? contact.b : contact.a];
            slot.friction.lane[lane] = contact.friction;
            contact.cluster = cluster.label;
        });
    });

    links_.resize(layout.links.size());
    rigidLinks_.resize(layout.links.size());
    int terms = 0;
    for (const Layout::Link& link : layout.links) {
        links_[link.place] = {};
        links_[link.place].firstTerm = terms;
        terms += termCount(problem, link.source);
        if (link.source.kind != LinkSource::Kind::TreeContact) continue;
        const BodyIndex hub = problem.inTree(link.source.b) ? link.source.b : link.source.a;
        problem.contacts[link.source.index].cluster = hub * kMaxClusterSize;
    }
    terms_.resize(terms);

    const int segments = layout.starts.back().segment;
    arrays_ = {Friction::Cone,
               sizeOf(layout.colors),
               sizeOf(batches_),
               slotCount,
               sizeOf(links_),
               terms,
               segments,
               layout.contactCount + sizeOf(links_),
               layout.colors.data(),
               batches_.data(),
               slots_.data(),
               links_.data(),
               terms_.data()};
    impulses_.resize(arrays_.impulseCount());
    velocities_.assign(segments, {});
    firstAxes_.resize(segments);
    lastAxis_.resize(segments);
    changes_.resize(arrays_.changeCount());
    arrays_.impulses = impulses_.data();
    arrays_.velocities = velocities_.data();
    arrays_.changes = changes_.data();
}

void PackedGroup::packScales(const SolveContext& context, const Layout& layout) {
    forEach(sizeOf(layout.nodes), 4096, [&](int place) {
        const int node = layout.nodes[place];
        if (!context.problem().isLone(node)) return;
        const Motion& motion = context.bodies.motions[node];
        const auto axis = [&](int k) { return cast<float>(motion.rootInverseMoments[k] * motion.rotation.column[k]); };
        firstAxes_[context.tables.segment[node]].value = {axis(0), axis(1)};
        lastAxis_[context.tables.segment[node]].value = {axis(2), {static_cast<float>(motion.rootInverseMass), 0, 0}};
    });
}

void PackedGroup::packBatch(const SolveContext& context, const Layout& layout, const Pass& pass, int index) {
    Batch& batch = batches_[index];
    std::array<ContactLanes, kMaxClusterSize> lanes;  // NOLINT(*-member-init): only the slots in use are cleared.
    std::fill_n(lanes.begin(), batch.slotCount, ContactLanes{});
    gatherContacts(context, layout, pass, index, lanes);
    bestKernels().linearize(pass.friction, {firstAxes_.data(), lastAxis_.data()}, lanes.data(), batch,
                            &slots_[batch.firstSlot], arrays_.slotImpulses(batch.firstSlot));
}

/// Returns its first guess.
Vec3f PackedGroup::packLink(const SolveContext& context, const Layout& layout, const Pass& pass, int index) {
    const Layout::Link& link = layout.links[index];
    sweep::Link& packed = links_[link.place];
    const std::span<Term> terms =
        std::span(terms_).subspan(packed.firstTerm, termCount(context.problem(), link.source));
    const auto packContact = link.source.kind == LinkSource::Kind::TreeContact ? packTreeContact : packBlockContact;
    return link.source.isContact() ? packContact(context, link.source, pass, packed, terms)
                                   : rigidLinks_[index].pack(context, link.source, pass, packed, terms);
}

void PackedGroup::pack(const SolveContext& context, const Layout& layout, const Pass& pass) {
    arrays_.friction = pass.approximation.value_or(pass.friction);
    arrays_.polygon = pass.polygon;
    if (!batches_.empty()) packScales(context, layout);
    forEach(sizeOf(batches_), kBatchesPerTask, [&](int batch) { packBatch(context, layout, pass, batch); });

    std::fill_n(arrays_.linkImpulses(0), 3 * arrays_.linkBundles(), Lanes{});
    forEach(sizeOf(layout.links), 256, [&](int index) {
        const int place = layout.links[index].place;
        storeRows<3>(ScalarLanes{place % kLanes}, arrays_.linkImpulses(place), packLink(context, layout, pass, index));
    });
}

void PackedGroup::repackLinks(const SolveContext& context, const Layout& layout, const Pass& pass) {
    forEach(sizeOf(layout.links), 256, [&](int index) {
        const LinkSource& source = layout.links[index].source;
        if (!source.isJoint() || !context.problem().isCoordinate(source.index)) packLink(context, layout, pass, index);
    });
}

std::span<const float> PackedGroup::sweepOn(SweepDevice& device, const Settings& settings) {
    meanErrors_.resize(std::max(1, settings.sweeps));
    arrays_.meanErrors = meanErrors_.data();
    return std::span(meanErrors_).first(device.run(arrays_, settings));
}

/// On the cluster's other body, in the world frame.
inline Vec3f PackedGroup::impulseAt(int slot, int lane) const {
    return inWorld(slot, lane, loadRows<3>(ScalarLanes{lane}, arrays_.slotImpulses(slot)));
}

Vec3f PackedGroup::linkImpulseAt(int place) const {
    return loadRows<3>(ScalarLanes{place % kLanes}, arrays_.linkImpulses(place));
}

void PackedGroup::unpackForces(const Problem& problem, const Layout& layout, const Pass& pass, Substep substep) {
    const auto perH = static_cast<float>(1 / pass.h);
    const ContactWriter writer{problem, pass.warmStart, substep.first(), 1.0F / static_cast<float>(substep.count)};
    forEach(sizeOf(batches_), 4 * kBatchesPerTask, [&](int index) {
        std::array<Review<Lanes>, kMaxClusterSize> reviews;  // NOLINT(*-member-init): those in use are written first.
        if (substep.last()) bestKernels().review(arrays_, index, pass.leastSlip, reviews.data());
        forEachContact(problem, layout, index, [&](const Layout::Cluster& cluster, int lane, int k, Contact& contact) {
            const float sign = contact.a == cluster.hub ? 1 : -1;
            writer.noteForce(contact, sign * perH * impulseAt(batches_[index].firstSlot + k, lane));
            if (!substep.last()) return;
            const ScalarLanes access{lane};
            const auto& [slip, residual, state] = reviews[k];
            writer.noteReview(contact, {sign * load(access, slip), access.load(residual), access.load(state)});
        });
    });
    for (int i = 0; i < sizeOf(layout.links); ++i) {
        const auto& [source, color, place] = layout.links[i];
        const Vec3f impulse = linkImpulseAt(place);
        if (source.kind == LinkSource::Kind::BlockContact) {
            unpackBlockContact(problem.blockContacts[source.index], impulse, pass.h);
        } else if (source.kind == LinkSource::Kind::TreeContact) {
            Contact& contact = problem.contacts[source.index];
            writer.noteForce(contact, perH * (links_[place].arcFrame * impulse));
            if (substep.last()) writer.noteReview(contact, reviewLink(arrays_, links_[place], impulse, pass.leastSlip));
        } else {
            rigidLinks_[i].unpack(problem, source, impulse, pass.h, true);
        }
    }
}

void PackedGroup::unpackGuesses(const Problem& problem, const Layout& layout, double h) {
    const auto perH = static_cast<float>(1 / h);
    forEach(sizeOf(batches_), 4 * kBatchesPerTask, [&](int index) {
        forEachContact(problem, layout, index, [&](const Layout::Cluster& cluster, int lane, int k, Contact& contact) {
            contact.force = (contact.a == cluster.hub ? perH : -perH) * impulseAt(batches_[index].firstSlot + k, lane);
        });
    });
    for (int i = 0; i < sizeOf(layout.links); ++i) {
        const auto& [source, color, place] = layout.links[i];
        if (source.kind == LinkSource::Kind::BlockContact) {
            unpackBlockContact(problem.blockContacts[source.index], linkImpulseAt(place), h);
        } else if (source.kind == LinkSource::Kind::TreeContact) {
            problem.contacts[source.index].force = perH * (links_[place].arcFrame * linkImpulseAt(place));
        } else {
            rigidLinks_[i].unpack(problem, source, linkImpulseAt(place), h, false);
        }
    }
}

double PackedGroup::bookLinks(const SolveContext& context, const Layout& layout, double h, double share) const {
    double loss = 0;
    for (int i = 0; i < sizeOf(layout.links); ++i) {
        const LinkSource& source = layout.links[i].source;
        if (!source.isContact()) loss += rigidLinks_[i].book(context, source, h, share);
    }
    return loss;
}

Twist PackedGroup::changeOf(const SolveContext& context, BodyIndex body) const {
    const Six<float>& change = velocities_[context.tables.segment[body]].value;
    return unscaled(context.bodies.motions[body], cast<double>(change.linear), cast<double>(change.angular));
}

void PackedGroup::addChange(const SolveContext& context, int node, std::span<double> target) const {
    for (int i = 0; i < sizeOf(target); ++i) {
        context.scaleOf(node).addScaled(i, changesOf(context, node)[i / 6].value[i % 6], target);
    }
}

}  // namespace jostle
