#include "app/viewer/physics/tracer.h"

namespace jostle::app {
namespace {

constexpr double kPast = 4;  ///< [s]
constexpr std::size_t kMostSamples = 20000;

/// The first frame of the last `seconds`. Frame 0 has no forces to trace.
std::int64_t reachBack(const FrameRecord& present, std::int64_t firstStep, double seconds) {
    const auto steps = static_cast<std::int64_t>(std::min(seconds / present.model->dt, kMostSamples / 4.0));
    return std::max(firstStep + 1, present.step - steps);
}

}  // namespace

void Tracer::follow(const Followed& followed) {
    if (std::exchange(followed_, followed) != followed) restart();
}

void Tracer::see(const FrameRecord& frame) {
    if (std::holds_alternative<std::monostate>(followed_) || frame.step == 0) return;
    if (!trace_.empty() && (frame.step < trace_[0].step || frame.step > trace_.back().step + 1)) restart();
    if (!trace_.empty() && frame.step <= trace_.back().step) return;
    trace_.add(sampleOf(frame, followed_));
    if (trace_.size() > kMostSamples && !past_) trace_.dropFirst(kMostSamples / 2);
}

void Tracer::forgetAfter(std::int64_t step) {
    trace_.truncate(trace_.countWhile([&](const FollowedSample& sample) { return sample.step <= step; }));
    if (trace_.empty()) restart();
}

bool Tracer::wantsPast(const FrameRecord& present, std::int64_t firstStep) const {
    return past_ || (!trace_.empty() && !pastTooDear_ && trace_[0].step > reachBack(present, firstStep, kPast / 2));
}

void Tracer::workOnPast(const FrameRecord& present, std::int64_t firstStep, const Rewinder& rewind) {
    if (!past_) past_ = rewind(reachBack(present, firstStep, kPast));
    pastTooDear_ = !past_;
    if (pastTooDear_) return;
    const FrameRecord& frame = past_();
    if (frame.step < trace_[0].step) earlier_.add(sampleOf(frame, followed_));
    if (frame.step + 1 < trace_[0].step && !frame.report.blownUp) return;
    pastTooDear_ = frame.report.blownUp.has_value();
    for (const FollowedSample& sample : trace_.items()) earlier_.add(sample);
    trace_ = std::exchange(earlier_, {});
    past_ = nullptr;
}

void Tracer::restart() {
    trace_ = earlier_ = {};
    past_ = nullptr;
    pastTooDear_ = false;
}

}  // namespace jostle::app
