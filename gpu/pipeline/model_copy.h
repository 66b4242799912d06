#pragma once

#include "gpu/kernels/world.h"
#include "gpu/pipeline/buffers.h"

namespace jostle::gpu {

/// A Model on the device, with all that follows from it alone.
class ModelCopy {
public:
    /// Fills in the world's fixtures, and the constant parts of its problem and its crowd.
    void load(Heap& heap, const Model& model, World& world);

private:
    void loadBodies(Heap& heap, const Model& model, Fixtures& fixtures);
    void loadSurfaces(Heap& heap, const Model& model, Fixtures& fixtures);
    void loadJoints(Heap& heap, const Model& model, const Problem& onHost, Fixtures& fixtures);
    void loadMechanisms(Heap& heap, const Problem& onHost, Fixtures& fixtures);
    void loadCrowd(Heap& heap, const Crowd& crowd, CrowdArrays& arrays);

    Buffer<std::byte> geometry_;
    Buffer<Body> bodies_;
    Buffer<Inertia> inertias_;
    Buffer<Traits> traits_;
    Buffer<int> segments_, planes_, jointLinkStarts_, leaves_;
    Buffer<BodyPair> barredPairs_, ties_;
    Buffer<Surface> ownSurfaces_;
    Buffer<SurfaceException> exceptions_;
    Buffer<Joint> joints_;
    Buffer<LinkSource> jointLinks_;
    Buffer<Member> members_;
    Buffer<Lever> levers_;
    Buffer<Person> people_;
    Buffer<float> clearances_;
    Buffer<Vec3f> directions_;
};

}  // namespace jostle::gpu
