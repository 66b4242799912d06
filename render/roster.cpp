#include "render/roster.h"

#include "engine/base/parallel.h"

namespace jostle::render {

Roster::Roster(const Model& model, bool collisionShapes)
    : roles(rolesOf(model, collisionShapes)), impostors(roles.size()) {
    Collector<BodyIndex>().collect(sizeOf(roles), kBodiesInTask, planes, [&](int begin, int end, auto& found) {
        for (BodyIndex i = begin; i < end; ++i) {
            const Body& body = model.bodies[i];
            if (body.shape.type == ShapeType::Plane && model.info[i].shown()) found.push_back(i);
            if (roles[i] == Role::Plain && body.moves() && !body.framesDiffer)
                impostors[i] = impostorShapeOf(body.shape);
        }
    });
}

std::shared_ptr<const Roster> Rosters::of(const Picture& picture) {
    constexpr std::size_t kKept = 4;  // Two branches, and as many that are on their way out.
    std::erase_if(entries_, [](const Entry& entry) { return entry.model.expired(); });
    const bool shapes = picture.look.collisionShapes;
    for (const Entry& entry : entries_) {
        if (entry.model.lock() == picture.model && entry.collisionShapes == shapes) return entry.roster;
    }
    if (entries_.size() == kKept) entries_.pop_front();
    entries_.push_back({picture.model, shapes, std::make_shared<const Roster>(*picture.model, shapes)});
    return entries_.back().roster;
}

}  // namespace jostle::render
