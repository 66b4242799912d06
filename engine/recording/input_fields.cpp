// What goes into a run beside its model, and the events that suggest more of it.
#include <algorithm>

#include "engine/io/param_settings.h"
#include "engine/learn/trained_model.h"
#include "engine/recording/fields.h"
#include "engine/solver/sweep/device.h"

namespace jostle::jrec {

using namespace std::string_view_literals;

/// The build writes it.
const char* buildName();

void keep(const Field& field, SolverKind& solver) {
    std::string text(name(solver));
    keep(field, text);
    if (text == name(solver)) return;
    try {
        Params params;
        setParam(params, "solver", text);
        solver = params.solver;
    } catch (const InputError&) {
        throw std::invalid_argument("it names a solver that only a newer jostle can know");
    }
}

void keep(const Field& field, Params& params) {
    keep(field["solver"], params.solver);
    for (const ParamInfo& info : paramTable()) {
        double value = info.get(params);
        keep(field[info.key].withoutNan(), value);
        if (field.reading()) info.set(params, std::clamp(value, info.min, info.max));
    }
}

static void keep(const Field& field, BodySpec& b) {
    keepAll(field, b, "name", b.name, "shape", b.shape, "mass", b.mass, "material", b.material, "pose", b.pose,
            "velocity", b.velocity, "color", b.color, "center_of_mass", b.centerOfMass, "inertia", b.inertia, "filter",
            b.filter, "kinematic", b.kinematic, "path", b.path, "thrown", b.thrown);
}

static void keep(const Field& field, SpherePair& s) {
    keepAll(field, s, "center_a", s.centerA, "center_b", s.centerB, "radius_a", s.radiusA, "radius_b", s.radiusB,
            "rolling", s.rolling);
}

static void keep(const Field& field, ArmMode& mode) {
    keepChoice(field, mode, std::array{"task"sv, "target"sv, "joints"sv});
}

void keep(const Field& field, ArmCommand& c) {
    keepAll(field, c, "mode", c.mode, "target", c.target, "positions", c.positions, "gripping", c.gripping,
            "compensate_gravity", c.compensateGravity, "pace", c.pace);
}

// Each kind of input has a branch of its own, whose name is also the kind's.

static void keep(const Field& field, AddBody& e) { keepAll(field, e, "body", e.body); }
static void keep(const Field& field, RemoveBody& e) { keepAll(field, e, "body", e.body); }
static void keep(const Field& field, RestoreBody& e) { keepAll(field, e, "body", e.body); }
static void keep(const Field& field, MoveBody& e) {
    keepAll(field, e, "body", e.body, "pose", e.pose, "velocity", e.velocity, "start_pose", e.startPose,
            "start_velocity", e.startVelocity);
}
static void keep(const Field& field, SetMass& e) { keepAll(field, e, "body", e.body, "mass", e.mass); }
static void keep(const Field& field, SetBodyMaterial& e) { keepAll(field, e, "body", e.body, "material", e.material); }
static void keep(const Field& field, Grab& e) {
    keepAll(field, e, "body", e.body, "anchor", e.anchor_B, "target", e.target_W);
}
static void keep(const Field& field, Release& e) { keepAll(field, e); }
static void keep(const Field& field, SetGravity& e) { keepAll(field, e, "gravity", e.gravity); }
static void keep(const Field& field, SetTimeStep& e) { keepAll(field, e, "dt", e.dt); }
static void keep(const Field& field, SetMaterial& e) {
    keepAll(field, e, "material", e.material, "friction", e.friction, "restitution", e.restitution,
            "restitution_stated", e.restitutionStated);
}
static void keep(const Field& field, TeachBounce& e) {
    keepAll(field, e, "pair", e.pair, "closing", e.closing, "parting", e.parting);
}
static void keep(const Field& field, SetPrior& e) { keep(field["weights"], e.weights); }
static void keep(const Field& field, ResetLearning& e) { keepAll(field, e); }
static void keep(const Field& field, SetTrainedModel& e) {
    keepAll(field, e, "trained", Apart{});
    keepShared(field["trained"], "trained model", e.trained);
}
static void keep(const Field& field, SetRods& e) { keepAll(field, e, "rods", e.rods); }
static void keep(const Field& field, SetVelocity& e) { keepAll(field, e, "body", e.body, "velocity", e.velocity); }
static void keep(const Field& field, SetJointDrive& e) { keepAll(field, e, "joint", e.joint, "drive", e.drive); }
static void keep(const Field& field, SetSpheres& e) { keepAll(field, e, "joint", e.joint, "spheres", e.spheres); }
static void keep(const Field& field, SetArm& e) { keepAll(field, e, "arm", e.arm, "command", e.command); }
static void keep(const Field& field, SetGripForce& e) { keepAll(field, e, "arm", e.arm, "force", e.force); }
static void keep(const Field& field, SetCrowd& e) { keepAll(field, e, "settings", e.settings); }
static void keep(const Field& field, UseSolver& e) { keepAll(field, e, "solver", e.solver); }

static void keep(const Field& field, SetParam& e) {
    std::string key(e.param == nullptr ? "" : e.param->key);
    keepAll(field, e, "key", key, "value", e.value);
    if (!field.reading()) return;
    const auto table = paramTable();
    const auto found = std::ranges::find(table, key, &ParamInfo::key);
    if (found != table.end()) e = {&*found, std::clamp(e.value, found->min, found->max)};
}

/// `names` are in the order of the alternatives.
template <std::size_t Count, class... Kinds>
static void keepOneOf(const Field& field, std::variant<Kinds...>& value,
                      const std::array<std::string_view, Count>& names) {
    static_assert(Count == sizeof...(Kinds), "Recordings need a name for every kind of input.");
    int kind = static_cast<int>(value.index());
    field["kind"].choice(kind, names);
    int place = 0;
    if (field.reading()) ((place++ == kind ? static_cast<void>(value = Kinds{}) : void()), ...);
    std::visit([&](auto& held) { keep(field[names[kind]], held); }, value);
}

static void keep(const Field& field, Edit& edit) {
    keepOneOf(field, edit, std::array{"add_body"sv,          "grab"sv,         "release"sv,      "set_gravity"sv,
                                      "set_time_step"sv,     "set_material"sv, "set_velocity"sv, "set_joint_drive"sv,
                                      "set_spheres"sv,       "set_arm"sv,      "set_crowd"sv,    "remove_body"sv,
                                      "restore_body"sv,      "move_body"sv,    "set_mass"sv,     "set_body_material"sv,
                                      "set_grip_force"sv,    "teach_bounce"sv, "set_prior"sv,    "reset_learning"sv,
                                      "set_trained_model"sv, "set_rods"sv});
}

void keep(const Field& field, std::vector<Input>& inputs) {
    const std::size_t count = field.length(inputs.size(), sizeof(Input));
    if (field.reading()) inputs.resize(count);
    for (Input& input : inputs)
        keepOneOf(field.withoutNan(), input, std::array{"edit"sv, "set_param"sv, "use_solver"sv});
    if (!field.reading()) return;
    std::erase_if(inputs, [](const Input& input) {
        return std::holds_alternative<SetParam>(input) && std::get<SetParam>(input).param == nullptr;
    });
}

static void keep(const Field& field, EventKind& kind) { keepChoice(field, kind, kEventKeys); }

static void keep(const Field& field, Remedy& r) { keepAll(field, r, "text", r.text, "inputs", r.inputs); }

static void keep(const Field& field, ContactKey& k) { keepAll(field, k, "a", k.a, "b", k.b, "point", k.point); }

void keep(const Field& field, Event& e) {
    keepAll(field, e, "kind", e.kind, "step", e.step, "time", e.time, "fork_step", e.forkStep, "body", e.body, "other",
            e.other, "joint", e.joint, "contact", e.contact, "summary", e.summary, "cause", e.cause, "explanation",
            e.explanation, "evidence", e.evidence, "remedies", e.remedies);
}

static void keep(const Field& field, SceneCamera& c) { keepAll(field, c, "eye", c.eye, "target", c.target); }

static void keep(const Field& field, Quantity& quantity) { keepChoice(field, quantity, kQuantityNames); }

static void keep(const Field& field, Moment& moment) { keepChoice(field, moment, kMomentNames); }

static void keep(const Field& field, Expectation& e) {
    keepAll(field, e, "what", e.what, "body", e.body, "field", e.field, "at", e.at, "low", e.low, "high", e.high,
            "link", e.link, "point", e.point);
}

Origin originOn(std::string_view device) {
    return {buildName(), std::string(name(availableInstructionSets().back())), std::string(device)};
}

void keepScene(const Field& root, Scene& s, Origin& o, bool& rounded) {
    // A recording needs none of the files that the scene came from.
    keepAll(root, s, "name", s.name, "description", s.description, "model", Apart{}, "params", s.params, "duration",
            s.duration, "camera", s.camera, "expectations", s.expectations, "baseline_passes", s.baselinePasses,
            "warnings", s.warnings, "files", Apart{}, "origin", Apart{});
    keepAll(root, o, "build", o.build, "instruction_set", o.instructionSet, "device", o.device);
    keep(root["rounded"], rounded);
}

}  // namespace jostle::jrec
