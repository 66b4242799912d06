#include "app/viewer/ui/exporter_video.h"

#include <fmt/format.h>

#include <cmath>

#include "app/viewer/ui/format.h"

namespace jostle::app {
namespace {

std::pair<double, double> spanOf(const Frame& frame) {
    const TimelineInfo& timeline = frame.snapshot.timeline;
    const TimeZoom& zoom = frame.ui.zoom;
    if (zoom.length <= 0) return {timeline.firstTime, timeline.lastTime};
    const auto within = [&](double time) { return std::min(std::max(time, timeline.firstTime), timeline.lastTime); };
    return {within(zoom.start), within(zoom.start + zoom.length)};
}

}  // namespace

std::string Filming::describe(const Frame& frame) {
    const auto [from, to] = spanOf(frame);
    return fmt::format("From {:.2f} s to {:.2f} s at {:.3g}× makes {:.1f} s of video.", from, to,
                       frame.settings.timeScale, (to - from) / frame.settings.timeScale);
}

Filming::Filming(const Frame& frame, const std::string& path)
    : file_(path), run_(frame.snapshot.scene->run), interval_(frame.settings.timeScale / VideoFile::kFrameRate) {
    std::tie(from_, to_) = spanOf(frame);
    frame.send(SeekTime{from_});
}

bool Filming::advance(const Frame& frame) {
    if (ended_) return file_.finish();
    const Snapshot& snapshot = frame.snapshot;
    if (snapshot.scene->run != run_) throw InputError("The scene was loaded again while it was being filmed.");
    if (snapshot.steps == filmedStep_)
        throw InputError(fmt::format("The history cannot be played past frame {}.", snapshot.steps));
    if (!filmedStep_) from_ = snapshot.time;
    filmedStep_ = snapshot.steps;

    // A frame of the video shows the step that ends nearest to it.
    const double dt = snapshot.worlds.front().model->dt;
    ended_ = snapshot.steps >= snapshot.timeline.lastStep || snapshot.time + dt / 2 > to_;
    const double shownUntil = snapshot.time + (ended_ ? interval_ : dt) / 2;
    const auto due = static_cast<std::int64_t>(std::ceil((shownUntil - from_) / interval_));
    copiesDue_ = std::max<std::int64_t>(due - frames_, 0);
    const double next = from_ + static_cast<double>(frames_ + copiesDue_) * interval_;
    if (!ended_)
        frame.send(
            Seek{snapshot.steps + std::max<std::int64_t>(std::llround((std::min(next, to_) - snapshot.time) / dt), 1)});
    return false;
}

void Filming::take(const render::Image& image) {
    for (; copiesDue_ > 0; --copiesDue_, ++frames_) file_.add(image);
}

double Filming::share() const { return ended_ ? 1 : static_cast<double>(frames_) * interval_ / (to_ - from_); }

std::string Filming::summary() const {
    return fmt::format("{}, {:.2f} s", counted(frames_, "frame", "frames"),
                       static_cast<double>(frames_) / VideoFile::kFrameRate);
}

}  // namespace jostle::app
