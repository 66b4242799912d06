#include "app/viewer/physics/checkpoints.h"

#include "engine/base/bytes.h"
#include "engine/model/composite.h"

namespace jostle::app {
namespace {

/// With fewer, a seek is little better than running the scene again.
constexpr std::size_t kFewest = 4;

/// What a version of the model takes that an earlier one does not share. Of shapes, an edit only remakes height fields.
std::size_t bytesBeyond(const Model& model, const Model& earlier) {
    if (&model == &earlier) return 0;
    std::size_t bytes =
        bytesOf(model.bodies, model.info, model.joints, model.jointNames, model.materials, model.removedBodies);
    for (std::size_t i = 0; i < std::min(model.bodies.size(), earlier.bodies.size()); ++i) {
        const Shape& shape = model.bodies[i].shape;
        if (shape.type != ShapeType::HeightField || shape.owner == earlier.bodies[i].shape.owner) continue;
        const TriangleMesh& surface = shape.heightField().surface;
        bytes +=
            surface.vertexCount * sizeof(Vec3) + surface.triangleCount * (sizeof(TriangleIndices) + sizeof(Bounds));
    }
    return bytes;
}

}  // namespace

void Checkpoints::beginWith(const World& world, double work) {
    clear();
    auto first = std::make_shared<World>(world);
    const FrameRecord& frame = world.frame();
    const std::size_t frameBytes = bytesOf(frame.poses, frame.velocities, frame.contacts, frame.joints);
    list_.push_back({std::move(first), frame.step, frame.time, work, world.checkpointBytes() + 2 * frameBytes});
    recount();
}

void Checkpoints::clear() { *this = {}; }

void Checkpoints::add(const World& world, double work) {
    Checkpoint added{std::make_shared<const World>(world.checkpoint()), world.steps(), world.frame().time, work,
                     world.checkpointBytes()};
    const auto place = list_.begin() + countBefore(added.step);
    if (has(added.step)) {
        *place = std::move(added);
    } else {
        list_.insert(place, std::move(added));
    }
    recount();
}

void Checkpoints::truncateAfter(std::int64_t step) {
    list_.erase(list_.begin() + countBefore(step + 1), list_.end());
    recount();
}

bool Checkpoints::fitInto(std::size_t budget, double work) {
    while (bytes_ > budget) {
        if (list_.size() <= kFewest) return false;
        // Gaps then grow as the root of their distance, which serves both recent glitches and long seeks.
        const auto harm = [&](std::size_t i) {
            const double gap = list_[i + 1].work - list_[i - 1].work;
            return gap / std::sqrt(gap + std::abs(work - list_[i].work));
        };
        const std::size_t least = std::ranges::min(std::views::iota(std::size_t{1}, list_.size() - 1), {}, harm);
        list_.erase(list_.begin() + static_cast<std::ptrdiff_t>(least));
        thinned_ = true;
        recount();
    }
    return true;
}

const Checkpoints::Checkpoint& Checkpoints::before(std::int64_t step, std::int64_t figuresFrom) const {
    std::ptrdiff_t i = std::max<std::ptrdiff_t>(countBefore(step) - 1, 0);
    while (i > 0 && list_[i].step > figuresFrom && list_[i].world->figuresFrom() < figuresFrom) --i;
    return list_[i];
}

bool Checkpoints::has(std::int64_t step) const {
    return std::ranges::binary_search(list_, step, {}, &Checkpoint::step);
}

double Checkpoints::longestGap(double lastWork) const {
    return empty() ? 0 : std::max(longestGap_, lastWork - list_.back().work);
}

void Checkpoints::recount() {
    bytes_ = 0;
    longestGap_ = 0;
    for (std::size_t i = 0; i < list_.size(); ++i) {
        const Checkpoint &checkpoint = list_[i], &earlier = list_[i > 0 ? i - 1 : 0];
        const std::size_t model =
            bytesBeyond(checkpoint.world->simulation().model(), earlier.world->simulation().model());
        bytes_ += (checkpoint.bytes + model) / checkpoint.world.use_count();
        longestGap_ = std::max(longestGap_, checkpoint.work - earlier.work);
    }
}

std::ptrdiff_t Checkpoints::countBefore(std::int64_t step) const {
    return std::ranges::lower_bound(list_, step, {}, &Checkpoint::step) - list_.begin();
}

}  // namespace jostle::app
