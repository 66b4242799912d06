// The programs of a solve, with the engine's sources of joints, bounces and learning.
#include "engine/learn/online_prior.cpp"
#include "engine/model/sphere_on_sphere.cpp"
#include "engine/solver/joints/drive_rows.cpp"
#include "engine/solver/joints/friction_rows.cpp"
#include "engine/solver/joints/joint_rows.cpp"
#include "engine/solver/joints/rigid_link.cpp"
#include "engine/solver/strike.cpp"
#include "gpu/kernels/bodies.cpp"
#include "gpu/kernels/bounces.cpp"
#include "gpu/kernels/contacts.cpp"
#include "gpu/kernels/crowd.cpp"
#include "gpu/kernels/end_solve.cpp"
#include "gpu/kernels/first_guess.cpp"
#include "gpu/kernels/links.cpp"
#include "gpu/kernels/sweeps.cpp"

// The programs must all be known by now.
#include "gpu/cuda/entry.cuh"

namespace jostle::gpu {

void addSolverEntries(Entries& entries) {
    using enum Program;
    addEntries<Resume, BeginStep, SteerCrowd, PrepareBodies, ResetTravel, Bounce, Accelerate, PackContacts, PackLinks,
               GuessFirst, Sweep, UnpackContacts, UnpackLinks, Integrate, BookLinks, EndSolve, BeginProjection>(
        entries);
}

}  // namespace jostle::gpu
