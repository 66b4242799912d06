#include "app/viewer/physics/undo_stack.h"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "app/viewer/physics/commands.h"
#include "engine/simulation.h"

namespace jostle::app {
namespace {

/// What the stack knows of one edit.
struct Entry {
    Edit inverse;
    std::string text;
    int subject = 0;      ///< A body or a material.
    std::string content;  ///< Tells it from other edits of that subject.
};

std::string textOf(const Vec3& v) { return fmt::format("{} {} {} ", v.x, v.y, v.z); }

std::string textOf(const Pose& pose) {
    return textOf(pose.position) + textOf(pose.orientation.v) + fmt::to_string(pose.orientation.w);
}

MoveBody moveBack(BodyIndex index, const Simulation& simulation) {
    const Body& body = simulation.model().bodies[index];
    const BodyInfo& info = simulation.model().info[index];
    const Pose& pose = simulation.poses()[index];
    return {index, body.originPose(pose), body.originVelocity(pose, simulation.velocities()[index]),
            body.originPose(info.initialPose), body.originVelocity(info.initialPose, info.initialVelocity)};
}

/// Nothing for an edit that is no change to the scene, or that names what does not exist.
std::optional<Entry> entryFor(const Edit& edit, const Simulation& before) {
    using Result = std::optional<Entry>;
    const Model& model = before.model();
    const auto ofBody = [&](BodyIndex body, std::string_view verb, std::string content, const auto& invert) -> Result {
        if (body < 0 || body >= std::ssize(model.bodies)) return std::nullopt;
        return Entry{invert(model.bodies[body]), fmt::format("{} {}", verb, model.info[body].name), body,
                     std::move(content)};
    };
    return std::visit(
        Overloaded{[&](const AddBody& add) -> Result {
                       const BodySpec& body = add.body;
                       const auto index = static_cast<BodyIndex>(model.bodies.size());
                       return Entry{RemoveBody{index}, "add " + body.name, index,
                                    fmt::format("{} {} {} {}", textOf(body.pose), textOf(body.shape.halfExtents),
                                                body.shape.radius, body.mass)};
                   },
                   [&](const RemoveBody& remove) {
                       return ofBody(remove.body, "delete", {}, [&](const Body&) { return RestoreBody{remove.body}; });
                   },
                   [&](const RestoreBody& restore) {
                       return ofBody(restore.body, "restore", {},
                                     [&](const Body&) { return RemoveBody{restore.body}; });
                   },
                   [&](const MoveBody& move) {
                       return ofBody(move.body, "move", textOf(move.pose),
                                     [&](const Body&) { return moveBack(move.body, before); });
                   },
                   [&](const SetMass& set) {
                       return ofBody(set.body, "mass of", fmt::to_string(set.mass),
                                     [&](const Body& body) { return SetMass{set.body, body.mass}; });
                   },
                   [&](const SetBodyMaterial& set) {
                       return ofBody(set.body, "material of", set.material.name, [&](const Body& body) {
                           return SetBodyMaterial{set.body, model.materials[body.material]};
                       });
                   },
                   [&](const SetMaterial& set) -> Result {
                       if (set.material < 0 || set.material >= std::ssize(model.materials)) return std::nullopt;
                       const Material& old = model.materials[set.material];
                       return Entry{SetMaterial::like(set.material, old), "change of " + old.name, set.material,
                                    fmt::format("{} {} {}", set.friction, set.restitution, set.restitutionStated)};
                   },
                   [](const auto&) { return Result{}; }},
        edit);
}

}  // namespace

struct UndoStack::Step {
    Entry entry;
    std::uint64_t version = 0;  ///< Of the stack while this step is the last that is done.
    mutable std::shared_ptr<const Step> below;

    Step(Entry what, std::uint64_t hash, std::shared_ptr<const Step> rest)
        : entry(std::move(what)), version(hash), below(std::move(rest)) {}
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    Step(Step&&) = delete;
    Step& operator=(Step&&) = delete;

    /// In a loop, as a long list would overflow the call stack.
    ~Step() {
        while (below.use_count() == 1) below = std::exchange(below->below, nullptr);
    }
};

void UndoStack::note(EditRole role, const Edit& edit, const Simulation& before) {
    std::optional<Entry> entry = role == EditRole::Passing ? std::nullopt : entryFor(edit, before);
    if (!entry) return;
    if (role == EditRole::Undo || role == EditRole::Redo) {
        auto &from = role == EditRole::Undo ? done_ : undone_, &to = role == EditRole::Undo ? undone_ : done_;
        if (!from) return;
        entry->text = from->entry.text;
        to = std::make_shared<const Step>(*std::move(entry), from->version, to);
        from = from->below;
        return;
    }
    if (role == EditRole::Continued && done_ && !undone_ && done_->entry.subject == entry->subject &&
        done_->entry.inverse.index() == entry->inverse.index()) {
        entry->inverse = done_->entry.inverse;
        done_ = done_->below;
    }
    const std::uint64_t hash =
        std::hash<std::string>{}(fmt::format("{} {} {} {}", version(), entry->subject, entry->text, entry->content));
    done_ = std::make_shared<const Step>(*std::move(entry), hash | 1U, done_);
    undone_.reset();
}

std::optional<Edit> UndoStack::undoEdit() const { return done_ ? std::optional(done_->entry.inverse) : std::nullopt; }

std::optional<Edit> UndoStack::redoEdit() const {
    return undone_ ? std::optional(undone_->entry.inverse) : std::nullopt;
}

std::string UndoStack::undoLabel() const { return done_ ? "Undo " + done_->entry.text : ""; }
std::string UndoStack::redoLabel() const { return undone_ ? "Redo " + undone_->entry.text : ""; }
std::uint64_t UndoStack::version() const { return done_ ? done_->version : 0; }

}  // namespace jostle::app
