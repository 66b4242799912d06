#include "engine/simulation.h"

#include <bit>
#include <stdexcept>
#include <utility>

#include "engine/math/contact_frame.h"
#include "engine/model/body_frames.h"
#include "engine/model/checks.h"
#include "engine/solver/motion.h"
#include "engine/step.h"

namespace jostle {
namespace {

/// Gives the state an entry for each body and joint that the model has gained.
void extend(State& state, const Model& model) {
    for (std::size_t i = state.poses.size(); i < model.bodies.size(); ++i) {
        state.poses.push_back(model.info[i].initialPose);
        state.velocities.push_back(model.info[i].initialVelocity);
    }
    state.memory.resize(model.bodies.size());
    state.joints.resize(model.joints.size());
}

/// The edits that make a new version of the model.
struct ModelEditor {
    Model& model;

    void operator()(const AddBody& edit) const { model.addBody(edit.body); }
    void operator()(const SetGravity& edit) const { model.gravity = edit.gravity; }
    void operator()(const SetTimeStep& edit) const {
        require(edit.dt > 0, "the time step must be positive");
        model.dt = edit.dt;
    }
    void operator()(const SetMaterial& edit) const {
        require(edit.material >= 0 && edit.material < sizeOf(model.materials), "the material does not exist");
        require(edit.friction >= 0 && edit.restitution >= 0, "friction and restitution cannot be negative");
        model.materials[edit.material].friction = edit.friction;
        model.materials[edit.material].restitution = edit.restitution;
    }
    void operator()(const SetJointDrive& edit) const { model.setDrive(edit.joint, edit.drive); }
    void operator()(const SetSpheres& edit) const { model.setSpheres(edit.joint, edit.spheres); }
    void operator()(const SetVelocity& /*edit*/) const {}
    void operator()(const Grab& /*edit*/) const {}
    void operator()(const Release& /*edit*/) const {}
};

}  // namespace

Simulation::Simulation(Model model, const Params& params)
    : model_(std::make_shared<const Model>(std::move(model))),
      params_(params),
      state_(std::make_unique<State>()),
      work_(std::make_unique<Workspace>()) {
    extend(*state_, *model_);
}

Simulation::Simulation(const Simulation& other)
    : model_(other.model_),
      params_(other.params_),
      device_(other.device_),
      state_(std::make_unique<State>(*other.state_)),
      work_(std::make_unique<Workspace>()) {
    work_->solvedContacts = other.work_->solvedContacts;
    work_->startPoses = other.work_->startPoses;
    work_->accelerations = other.work_->accelerations;
}

Simulation& Simulation::operator=(const Simulation& other) { return *this = Simulation(other); }
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

StepReport Simulation::step() {
    if (!device_) return jostle::step(*model_, params_, nullptr, *state_, *work_);
    work_->backup = *state_;
    try {
        return jostle::step(*model_, params_, device_.get(), *state_, *work_);
    } catch (...) {
        *state_ = work_->backup;
        work_->solvedContacts.clear();
        throw;
    }
}

void Simulation::apply(const Edit& edit) {
    if (const Grab* grab = std::get_if<Grab>(&edit)) {
        require(grab->body >= 0 && grab->body < sizeOf(model_->bodies), "the body to grab does not exist");
        if (model_->bodies[grab->body].moves()) state_->grab = *grab;
        return;
    }
    if (std::holds_alternative<Release>(edit)) {
        state_->grab.reset();
        return;
    }
    if (const auto* set = std::get_if<SetVelocity>(&edit)) {
        require(set->body >= 0 && set->body < sizeOf(model_->bodies), "the body does not exist");
        const Body& body = model_->bodies[set->body];
        require(!body.isStatic(), "a static body cannot have a velocity");
        require(isFinite(set->velocity), "the velocity must be finite");
        state_->velocities[set->body] = massVelocity(body, state_->poses[set->body], set->velocity);
        state_->contactsStale = true;
        work_->continues = false;
        return;
    }
    auto next = std::make_shared<Model>(*model_);
    std::visit(ModelEditor{*next}, edit);
    if (next->dt != model_->dt) {
        state_->epochTime = time();
        state_->epochStep = state_->steps;
    }
    model_ = std::move(next);
    extend(*state_, *model_);
    state_->contactsStale = true;
    work_->continues = false;
}

void Simulation::setParams(const Params& params) {
    if (params != params_) work_->continues = false;
    params_ = params;
}

std::int64_t Simulation::steps() const { return state_->steps; }
double Simulation::time() const {
    return state_->epochTime + static_cast<double>(state_->steps - state_->epochStep) * model_->dt;
}
std::span<const Pose> Simulation::poses() const { return state_->poses; }
std::span<const Twist> Simulation::velocities() const { return state_->velocities; }
bool Simulation::asleep(BodyIndex /*body*/) const { return false; }
std::span<const JointState> Simulation::jointStates() const { return state_->joints; }

SphereContactReport Simulation::sphereContact(int joint) const {
    require(joint >= 0 && joint < sizeOf(model_->joints), "the joint does not exist");
    const Joint& pair = model_->joints[joint];
    require(pair.type == JointType::SphereOnSphere, "the joint is not a sphere-on-sphere joint");
    const auto end = [&](BodyIndex body) {
        if (body == kWorld) return BodyKinematics{};
        const bool stepped = body < sizeOf(work_->accelerations);
        return BodyKinematics{poses()[body], velocities()[body], stepped ? work_->accelerations[body] : Twist{}};
    };
    const Vec3& force = state_->joints[joint].force;
    return {jostle::sphereContact(pair, end(pair.a), end(pair.b)), -force, force};
}

void Simulation::contacts(std::vector<ContactRecord>& out) const {
    const std::vector<Contact>& solved = work_->solvedContacts;
    out.resize(solved.size());
    for (std::size_t i = 0; i < solved.size(); ++i) {
        const Contact& contact = solved[i];
        const Pose &a = work_->startPoses[contact.a], &b = work_->startPoses[contact.b];
        const ContactGeometry at =
            locate(contact, a.position, toMatrix(a.orientation), b.position, toMatrix(b.orientation));
        const Mat3 frame = contactFrame(at.normal);
        const bool samePair = i > 0 && out[i - 1].a == contact.a && out[i - 1].b == contact.b;
        out[i] = {contact.a,
                  contact.b,
                  samePair ? out[i - 1].point + 1 : 0,
                  0.5 * (a.position + at.armA + b.position + at.armB),
                  at.normal,
                  frame.column[1],
                  frame.column[2],
                  cast<double>(contact.meanForce),
                  at.gap,
                  contact.friction,
                  contact.cluster,
                  contact.feature};
    }
}

std::uint64_t Simulation::stateHash() const {
    std::uint64_t hash = 0xcbf29ce484222325ULL;
    const auto mix = [&](double x) {
        hash = (hash ^ std::bit_cast<std::uint64_t>(x + 0.0)) * 0x9e3779b97f4a7c15ULL;  // The sum turns -0 into 0.
        hash ^= hash >> 32U;
    };
    for (std::size_t i = 0; i < state_->poses.size(); ++i) {
        const Pose& pose = state_->poses[i];
        mix(pose.orientation.w);
        for (const Vec3& v :
             {pose.position, pose.orientation.v, state_->velocities[i].linear, state_->velocities[i].angular}) {
            for (int k = 0; k < 3; ++k) mix(v[k]);
        }
    }
    return hash;
}

}  // namespace jostle
