#include "render/wakes.h"

#include <algorithm>

namespace jostle::render {
namespace {

constexpr double kMostPoints = 16000;  ///< Of all bodies together, unless that leaves too few samples.
constexpr double kFewestSamples = 6, kMostSamples = 120;

}  // namespace

struct Wakes::Sample {
    double time = 0;
    Vec3 origin;  ///< Near the bodies, so that single precision is enough for the rest.
    std::vector<Vec3f> offsets;
};

void Wakes::follow(const Model& model, double time, std::span<const Pose> poses) {
    while (!samples_.empty() && samples_.back()->time >= time) samples_.pop_back();
    const double count = std::clamp(kMostPoints / static_cast<double>(poses.size() + 1), kFewestSamples, kMostSamples);
    if (!samples_.empty() && time - samples_.back()->time < kLength / count) return;
    std::erase_if(samples_, [&](const auto& sample) { return sample->time < time - kLength; });

    const auto moving = std::ranges::find_if_not(model.bodies, &Body::isStatic);
    if (moving == model.bodies.end()) return;
    Sample sample{time, poses[moving - model.bodies.begin()].position, std::vector<Vec3f>(poses.size())};
    std::ranges::transform(poses, sample.offsets.begin(),
                           [&](const Pose& pose) { return cast<float>(pose.position - sample.origin); });
    samples_.push_back(std::make_shared<const Sample>(std::move(sample)));
}

std::vector<Vec3> Wakes::path(BodyIndex body, double from, double to) const {
    std::vector<Vec3> points;
    for (const auto& sample : samples_) {
        if (sample->time < from || sample->time >= to || body >= std::ssize(sample->offsets)) continue;
        points.push_back(sample->origin + cast<double>(sample->offsets[body]));
    }
    return points;
}

std::size_t Wakes::bytes() const {
    std::size_t sum = samples_.size() * (sizeof(Sample) + sizeof(std::shared_ptr<const Sample>));
    for (const auto& sample : samples_) sum += sample->offsets.size() * sizeof(Vec3f);
    return sum;
}

}  // namespace jostle::render
