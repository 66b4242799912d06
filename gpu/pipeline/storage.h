#pragma once

#include <array>

#include "gpu/kernels/world.h"
#include "gpu/pipeline/buffers.h"

namespace jostle::gpu {

/// All the device's memory that changes, and the World's views of it.
class Storage {
public:
    struct List {
        Buffer<Contact> contacts;
        Buffer<Resistance> resistances;
    };

    /// Makes room for at least these counts, with some to spare.
    void makeRoom(const Counts& counts);

    /// Makes room for about what a loose pile of so many spheres needs, which spares most scenes some growing.
    void expectPile(int bodies) {
        makeRoom({.pairs = 4 * bodies,
                  .staged = 3 * bodies,
                  .contacts = 3 * bodies,
                  .runs = 5 * bodies,
                  .clusters = bodies * 7 / 8,
                  .slots = 3 * bodies / sweep::kLanes});
    }

    /// Brings the buffers up to that room, and the views up to date. Only a buffer that grows loses its contents, and
    /// the scratch arrays. The list that was last solved is left as it is.
    void fit(Heap& heap, World& world);

    /// As a step begins, when what is known of the last one may go.
    void fitSolved(Heap& heap, World& world);

    /// The current list becomes the solved one.
    void swapLists(World& world);

    [[nodiscard]] const Counts& room() const { return room_; }

    Mirror<Books> books;
    Mirror<Pose> poses;
    Mirror<Twist> velocities;
    Mirror<JointState> joints;
    Mirror<Walker> walkers;
    Mirror<char> loadedJoints;
    Mirror<LeavingBody> leavingBodies;
    Mirror<Contact> leavingContacts;
    Mirror<Resistance> leavingResistances;
    Mirror<int> leavingJoints;
    Buffer<NodeMemory> memory;
    Buffer<int> places;
    std::array<List, 2> lists;
    int current = 0;

private:
    void fitBodies(Heap& heap, World& world);
    void fitList(Heap& heap, const World& world, List& list) const;
    void viewLists(World& world);
    void fitLayout(Heap& heap, World& world);
    void takeCollision(World& world);
    void takeSolve(World& world);

    Counts room_{.patches = 1, .colors = 32};
    Scratch scratch_;
    Buffer<Pose> startPoses_;
    Buffer<Twist> startVelocities_;
    Buffer<float> gentlePartings_;
    Buffer<bool> loaded_;
    Buffer<int> runStarts_, treeOrder_, islandOf_, islandOrder_, clusterStarts_, linkStarts_, laneClusters_, linkOrder_,
        cellStarts_;
    Buffer<Run> runs_;
    Buffer<ContactOutcome> outcomes_;
    Buffer<Island> islands_;
    Buffer<IslandNote> notes_;
    Buffer<Cluster> clusters_;
    Buffer<LinkSource> links_;
    Buffer<sweep::Color> colors_;
    Buffer<sweep::Batch> batches_;
    Buffer<Wrench> loads_;
    Buffer<crowd::Pedestrian> pedestrians_;
    Buffer<double> leafForces_;
};

}  // namespace jostle::gpu
