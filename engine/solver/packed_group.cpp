#include "engine/solver/packed_group.h"

#include <algorithm>
#include <array>

#include "engine/base/hot.h"
#include "engine/base/large_array.h"
#include "engine/base/parallel.h"
#include "engine/solver/block_contacts.h"
#include "engine/solver/contact_packing.h"
#include "engine/solver/kernels.h"
#include "engine/solver/sweep/link_formulas.h"
#include "engine/solver/trees/tree_contacts.h"

namespace jostle {
namespace {

using namespace sweep;

constexpr int kBatchesPerTask = 32, kContactsPerTask = 2048;

int termCount(const Problem& problem, const LinkSource& source) {
    return segmentsOf(problem, source.a) + (problem.inOneTree(source.a, source.b) ? 0 : segmentsOf(problem, source.b));
}

template <bool Projection>
void fillRecords(const Bodies& shared, const Pass& pass, std::span<const PackedContact> contacts, Record* records) {
    const Bodies bodies = shared;
    const ContactReader<Projection> reader(pass);
    for (const PackedContact& packed : contacts) {
        (records++)->set(reader.read(bodies, bodies.problem.contacts[packed.index], packed.hubIsB));
    }
}

JOSTLE_HOT void gatherContacts(const Bodies& bodies, const Pass& pass, std::span<const PackedContact> contacts,
                               Record* records) {
    if (pass.isProjection()) {
        fillRecords<true>(bodies, pass, contacts, records);
    } else {
        fillRecords<false>(bodies, pass, contacts, records);
    }
}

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

void PackedGroup::arrangeBatch(const Layout& layout, const Layout::NodeTables& tables, int index) {
    Batch& batch = batches_[index];
    const std::span<Slot> slots = std::span(slots_).subspan(batch.firstSlot, batch.slotCount);
    for (Slot& slot : slots) slot.other = {};
    for (int lane = 0; lane < kLanes && layout.laneClusters[index * kLanes + lane] >= 0; ++lane) {
        const Layout::Cluster& cluster = layout.clusters[layout.laneClusters[index * kLanes + lane]];
        batch.hub.lane[lane] = tables.segment[cluster.hub];
        batch.size.lane[lane] = static_cast<float>(cluster.size);
        batch.clusterCount = lane + 1;
        firstRecords_[index].lane[lane] = cluster.firstContact + 1;
        int k = 0;
        for (const ContactRun& run : layout.runsOf(cluster)) {
            const int other = tables.segment[run.a + run.b - cluster.hub];
            for (int i = 0; i < run.count; ++i, ++k) {
                slots[k].other.lane[lane] = other;
                contacts_[cluster.firstContact + k] = {run.first + i, static_cast<std::uint32_t>(cluster.label),
                                                       static_cast<std::uint32_t>(run.b == cluster.hub)};
            }
        }
    }
    for (unsigned k = 1; k < slots.size(); ++k) {
        if (std::ranges::equal(slots[k].other.lane, slots[k - 1].other.lane)) batch.sameOthers |= 1U << k;
    }
}

void PackedGroup::arrange(const Problem& problem, const Layout& layout, const Layout::NodeTables& tables) {
    batches_.resize(layout.laneClusters.size() / kLanes);
    int slotCount = 0;
    for (int i = 0; i < sizeOf(batches_); ++i) {
        const int largest = layout.clusters[layout.laneClusters[std::size_t{kLanes} * i]].size;
        batches_[i] = {{}, {}, {}, slotCount, largest, 0, 0};
        slotCount += largest;
    }
    growLarge(slots_, slotCount);
    contacts_.resize(layout.contactCount);
    growLarge(records_, layout.contactCount + 1);
    firstRecords_.resize(batches_.size());
    forEach(sizeOf(batches_), kBatchesPerTask, [&](int index) { arrangeBatch(layout, tables, index); });

    links_.resize(layout.links.size());
    rigidLinks_.resize(layout.links.size());
    int terms = 0;
    for (const Layout::Link& link : layout.links) {
        links_[link.place] = {};
        links_[link.place].firstTerm = terms;
        terms += termCount(problem, link.source);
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
    growLarge(impulses_, arrays_.impulseCount());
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
        const int segment = context.tables.segment[node];
        storeScale(context.bodies.motions[node], firstAxes_[segment], lastAxis_[segment]);
    });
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
    forChunks(sizeOf(contacts_), kContactsPerTask, [&](int begin, int end) {
        gatherContacts(context.bodies, pass, std::span(contacts_).subspan(begin, end - begin), &records_[begin + 1]);
    });
    forEach(sizeOf(batches_), kBatchesPerTask, [&](int index) {
        Batch& batch = batches_[index];
        bestKernels().linearize(pass.friction, {firstAxes_.data(), lastAxis_.data()}, recordsOf(index), batch,
                                &slots_[batch.firstSlot], arrays_.slotImpulses(batch.firstSlot));
    });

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

Vec3f PackedGroup::linkImpulseAt(int place) const {
    return loadRows<3>(ScalarLanes{place % kLanes}, arrays_.linkImpulses(place));
}

void PackedGroup::unpackForces(const Problem& problem, const Layout& layout, const Pass& pass, Substep substep) {
    const auto perH = static_cast<float>(1 / pass.h);
    const ContactWriter writer{problem, pass.warmStart, substep.first(), 1.0F / static_cast<float>(substep.count)};
    forEach(sizeOf(batches_), kBatchesPerTask, [&](int index) {
        if (substep.last()) {
            bestKernels().review(arrays_, index, pass.leastSlip, recordsOf(index));
        } else {
            bestKernels().answer(arrays_, index, recordsOf(index));
        }
    });
    forEach(sizeOf(contacts_), kContactsPerTask, [&](int i) {
        Contact& contact = problem.contacts[contacts_[i].index];
        const float sign = contacts_[i].sign();
        const auto [impulse, review] = records_[i + 1].answer();
        writer.noteForce(contact, sign * perH * impulse);
        if (!substep.last()) return;
        writer.noteReview(contact, {sign * review.slip, review.residual, review.state});
        contact.cluster = static_cast<int>(contacts_[i].cluster);
    });
    for (int i = 0; i < sizeOf(layout.links); ++i) {
        const auto& [source, color, place] = layout.links[i];
        const Vec3f impulse = linkImpulseAt(place);
        if (source.kind == LinkSource::Kind::BlockContact) {
            unpackBlockContact(problem.blockContacts[source.index], impulse, pass.h);
        } else if (source.kind == LinkSource::Kind::TreeContact) {
            Contact& contact = problem.contacts[source.index];
            contact.cluster = (problem.inTree(source.b) ? source.b : source.a) * kMaxClusterSize;
            writer.noteForce(contact, perH * (links_[place].arcFrame * impulse));
            if (substep.last()) writer.noteReview(contact, reviewLink(arrays_, links_[place], impulse, pass.leastSlip));
        } else {
            rigidLinks_[i].unpack(problem, source, impulse, pass.h, true);
        }
    }
}

void PackedGroup::unpackGuesses(const Problem& problem, const Layout& layout, double h) {
    const auto perH = static_cast<float>(1 / h);
    forEach(sizeOf(batches_), kBatchesPerTask,
            [&](int index) { bestKernels().answer(arrays_, index, recordsOf(index)); });
    forEach(sizeOf(contacts_), kContactsPerTask, [&](int i) {
        problem.contacts[contacts_[i].index].force = contacts_[i].sign() * perH * records_[i + 1].answer().impulse;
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
