#include "app/viewer/physics/input_kinds.h"

namespace jostle::app {
namespace {

template <class... Kinds>
bool isEdit(const Input& input) {
    return ((editOf<Kinds>(input) != nullptr) || ...);
}

/// The body, joint, arm or material that it names, or else 0.
int objectOf(const Edit& edit) {
    return std::visit(
        []<class Kind>(const Kind& set) {
            if constexpr (requires { int{set.body}; })
                return set.body;
            else if constexpr (requires { set.joint; })
                return set.joint;
            else if constexpr (requires { set.arm; })
                return set.arm;
            else if constexpr (std::is_same_v<Kind, SetMaterial>)
                return set.material;
            else
                return 0;
        },
        edit);
}

}  // namespace

bool setSameThing(const Input& a, const Input& b) {
    if (a.index() != b.index() || isEdit<AddBody, TeachBounce>(a)) return false;
    if (const auto* set = std::get_if<SetParam>(&a)) return set->param == std::get<SetParam>(b).param;
    const auto *first = std::get_if<Edit>(&a), *second = std::get_if<Edit>(&b);
    return first == nullptr || (first->index() == second->index() && objectOf(*first) == objectOf(*second));
}

bool isHandsOn(const Input& input) {
    return isEdit<AddBody, RemoveBody, RestoreBody, MoveBody, SetVelocity, Grab, Release, SetRods>(input);
}

bool mustBeShared(const Input& input) { return isEdit<AddBody, SetTimeStep, SetRods>(input); }

std::string_view deedOf(const Input& input) {
    if (!std::holds_alternative<Edit>(input)) return "changed a setting";
    if (const auto* add = editOf<AddBody>(input)) return add->body.thrown ? "threw a body in" : "added a body";
    if (isEdit<Grab, Release>(input)) return "grabbed a body";
    if (isEdit<RemoveBody, RestoreBody, MoveBody, SetMass, SetBodyMaterial>(input)) return "edited a body";
    if (isEdit<SetJointDrive, SetSpheres>(input)) return "changed a joint";
    if (isEdit<SetRods>(input)) return "changed the rods";
    if (isEdit<SetArm, SetGripForce>(input)) return "commanded the arm";
    if (isEdit<SetPrior, ResetLearning, SetTrainedModel, TeachBounce>(input)) return "changed what was learned";
    return isEdit<SetCrowd>(input) ? "changed the crowd" : "changed the world";
}

}  // namespace jostle::app
