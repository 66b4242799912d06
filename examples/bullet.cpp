// example_bullet [FOLDER]: a heavy crate on light ones and a weight on a chain, in Bullet, under its own solver and
// under jostle's. With a folder, it records both runs there for `jostle replay`.
#include <jostle/bullet/recorder.h>
#include <jostle/bullet/solver.h>

#include <cstdio>
#include <deque>

namespace {

constexpr btScalar kStep = 1.0F / 60;

class Yard {
public:
    explicit Yard(btConstraintSolver& solver) : world(&dispatcher_, &broadphase_, &solver, &configuration_) {
        world.setGravity({0, -9.81F, 0});
        add("floor", {8, 1, 8}, {0, -0.5F, 0}, 0);
        for (int i = 0; i < 3; ++i)
            add("box " + std::to_string(i), {0.2F, 0.2F, 0.2F}, {0, 0.1F + 0.2F * btScalar(i), 0}, 1);
        crate = &add("crate", {0.3F, 0.3F, 0.3F}, {0, 0.75F, 0}, 100);

        btRigidBody* above = &btTypedConstraint::getFixedBody();
        for (int i = 0; i < 6; ++i) {
            const btVector3 pivot(1, 1.8F - 0.2F * btScalar(i), 0), half(0, 0.1F, 0);
            weight = i < 5 ? &add("link " + std::to_string(i), {0.04F, 0.2F, 0.04F}, pivot - half, 1)
                           : &add("weight", {0.2F, 0.2F, 0.2F}, pivot - half, 100);
            world.addConstraint(&joints_.emplace_back(*above, *weight, pivot - above->getCenterOfMassPosition(), half),
                                true);
            above = weight;
        }
    }

    [[nodiscard]] std::string nameOf(const btCollisionObject& object) const { return names_[object.getUserIndex()]; }

private:
    btRigidBody& add(const std::string& name, const btVector3& size, const btVector3& position, btScalar mass) {
        btBoxShape& shape = shapes_.emplace_back(size / 2);
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
        shape.calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform.setOrigin(position);
        btRigidBody& body = bodies_.emplace_back(info);
        body.setUserIndex(static_cast<int>(names_.size()));
        names_.push_back(name);
        world.addRigidBody(&body);
        return body;
    }

    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    std::vector<std::string> names_;
    std::deque<btBoxShape> shapes_;
    std::deque<btRigidBody> bodies_;
    std::deque<btPoint2PointConstraint> joints_;

public:
    btDiscreteDynamicsWorld world;  // Last, as it must end before its bodies do.
    btRigidBody *crate = nullptr, *weight = nullptr;
};

void run(const std::string& label, btConstraintSolver& solver, const char* folder) {
    Yard yard(solver);
    std::optional<jostle::BulletRecorder> recorder;
    if (folder != nullptr) {
        recorder.emplace(std::string(folder) + "/" + label + ".jrec", yard.world, kStep,
                         [&](const btCollisionObject& object) { return yard.nameOf(object); });
    }
    for (int step = 0; step < 180; ++step) {
        if (recorder) recorder->beginStep();
        yard.world.stepSimulation(kStep, 0);
        if (recorder) recorder->endStep();
    }
    if (recorder) recorder->finish();
    std::printf("%s: the crate has sunk by %.3f mm, and the chain has stretched by %.3f mm.\n", label.c_str(),
                1e3 * (0.75 - yard.crate->getCenterOfMassPosition().y()),
                1e3 * (0.7 - yard.weight->getCenterOfMassPosition().y()));
}

}  // namespace

int main(int argc, char** argv) try {
    const char* folder = argc > 1 ? argv[1] : nullptr;
    btSequentialImpulseConstraintSolver bullets;
    run("bullet", bullets, folder);
    jostle::BulletSolver jostles;
    run("jostle", jostles, folder);
} catch (const jostle::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
