// The warm start, and the prior's guesses for new contacts.
#include "engine/solver/sweep/review.h"
#include "gpu/kernels/substep.h"

namespace jostle::gpu {
namespace {

using sweep::NewContact;

/// The features need the effects of all the new contacts, which are gathered colour by colour. Three arrays that the
/// sweeps do not use yet, or any more, hold those and the velocities before any guess.
struct Guesser {
    const World& world;
    sweep::Arrays warm;
    sweep::Segment *alone, *shared;
    const PriorWeights& weights;

    /// Calls visit(contact, its place in the list) for the cluster's new ones.
    template <class Visit>
    JOSTLE_KERNEL void forNew(const Lane& lane, const Island& island, const Visit& visit) const {
        if (island.control.done) return;
        const float least = island.scale * sweep::kLeastStrike + norm(gravityGain(island));
        const sweep::Batch& batch = warm.batches[lane.batch];
        const int at = lane.access.first;
        for (int slot = batch.firstSlot; slot < batch.firstSlot + batch.slotCount; ++slot) {
            if (!(warm.slots[slot].rows[0].bias.lane[at] < -least) || warm.slotImpulses(slot)->lane[at] != 0) continue;
            NewContact contact{lane.batch, slot, at, batch.hub.lane[at], warm.slots[slot].other.lane[at]};
            readRows(warm, contact);
            if (strikes(contact, least)) visit(contact, lane.cluster(world).contacts[slot - batch.firstSlot]);
        }
    }

    [[nodiscard]] JOSTLE_KERNEL Vec3f gravityGain(const Island& island) const {
        return cast<float>(world.problem.dt / island.substeps * world.problem.gravity);
    }

    /// The new contacts are dealt to the lessons by chance, and the least key in each teaches.
    [[nodiscard]] JOSTLE_KERNEL static Key keyOf(const NewContact& contact) {
        const int place = contact.slot * sweep::kLanes + contact.lane;
        return scrambled(contact.hub, place) << 32U | static_cast<unsigned>(place);
    }

    [[nodiscard]] JOSTLE_KERNEL static int lessonOf(const NewContact& contact) {
        return static_cast<int>((keyOf(contact) >> 32U) % OnlinePrior::kLessonsPerStep);
    }

    JOSTLE_KERNEL void guess(const Island& island, NewContact& contact, Contact& listed) const {
        noteShared(alone, contact);
        noteRemainder(shared, contact);
        describe(warm, contact, gravityGain(island));
        tryGuess(world.arrays, weights, contact);
        takePlaces(world.books->step.guesses, 1);
        if (world.solve.sampleKeys[lessonOf(contact)] == keyOf(contact))
            world.solve.samples[lessonOf(contact)] = contact;
        if (!contact.kept) return;
        addTo(world.books->step.keptGuesses, 1);
        // The solve reports the force that it began from.
        const auto perH =
            static_cast<float>((listed.a + 1 == contact.hub ? 1 : -1) * island.substeps / world.problem.dt);
        listed.force = perH * sweep::inWorld(sweep::ScalarLanes{contact.lane}, warm.slots[contact.slot], contact.guess);
    }
};

JOSTLE_KERNEL void guessNewContacts(const World& world, Team& team) {
    const SolveScratch& scratch = world.solve;
    const PriorWeights weights = world.params.prior == PriorMode::On ? world.books->prior.weights() : PriorWeights{1};
    Guesser guesser{world, world.arrays, scratch.velocityDirections.data(), scratch.firstAxes.data(), weights};
    guesser.warm.velocities = scratch.velocitiesBefore.data();
    const auto forAllNew = [&](const auto& visit) {
        forColors(
            world, team,
            [&](const Lane& lane, const Island& island) {
                guesser.forNew(lane, island, [&](NewContact& contact, int listed) { visit(island, contact, listed); });
            },
            [](int /*link*/, const Island& /*island*/) {});
    };
    team.each(world.bodyCount() + 1, [&](int segment) {
        scratch.velocitiesBefore[segment] = scratch.velocities[segment];
        guesser.alone[segment] = guesser.shared[segment] = {};
        if (segment == 0) world.books->unfinished = 0;
    });
    forAllNew([&](const Island& /*island*/, const NewContact& contact, int /*listed*/) {
        applyFeature(contact, feature::kAlone, guesser.alone);
        lowerTo(scratch.sampleKeys[Guesser::lessonOf(contact)], Guesser::keyOf(contact));
        raiseTo(world.books->unfinished, 1);
    });
    if (world.books->unfinished == 0) return;
    forAllNew([&](const Island& /*island*/, NewContact& contact, int /*listed*/) {
        noteShared(guesser.alone, contact);
        applyFeature(contact, feature::kShared, guesser.shared);
    });
    forAllNew([&](const Island& island, NewContact& contact, int listed) {
        guesser.guess(island, contact, world.current.contacts[listed]);
    });
}

}  // namespace

JOSTLE_PROGRAM void run<Program::GuessFirst>(const World& world, Team& team) {
    forColors(
        world, team,
        [&](const Lane& lane, const Island& island) {
            if (!island.control.done)
                sweep::warmStartClusters<sweep::Friction::Cone>(lane.access, world.arrays, lane.batch);
        },
        [&](int link, const Island& island) {
            if (!island.control.done) sweep::warmStartLink(world.arrays, link);
        });
    if (world.round == 0 && world.params.solver == SolverKind::Optimizer && world.params.prior != PriorMode::Off)
        guessNewContacts(world, team);
}

}  // namespace jostle::gpu
