#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/event_marks.h"
#include "app/viewer/ui/fork_panel.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/time_axis.h"
#include "app/viewer/ui/timeline.h"

namespace jostle::app {
namespace {

constexpr Font kLabel{12, false};
constexpr unsigned kPastAlpha = 210, kFutureAlpha = 70;

/// The lanes, which all span the same times.
class Track {
public:
    Track(const Frame& frame, Rect area) : frame_(frame), snapshot_(frame.snapshot), span_(shownSpan(frame)) {
        area.cutTop(px(4));
        labels_ = area.cutLeft(px(54));
        whole_ = area;
        ruler_ = area.cutTop(px(18));
        band_ = area.cutTop(px(14));
        area.cutTop(px(2));
        events_ = area.cutTop(px(15));
        area.cutTop(px(1));
        changes_ = area.cutTop(px(12));
        whole_.height = area.y - whole_.y;
        overview_ = {area.x, area.y + px(1), area.width, px(2)};
    }

    void draw() const {
        drawLanes();
        ImGui::PushClipRect({whole_.x - px(7), whole_.y}, {whole_.right() + px(7), whole_.bottom()}, true);
        drawRuler();
        for (std::size_t branch = 0; branch < snapshot_.worlds.size(); ++branch) drawBand(branch);
        drawLoss();
        drawPlayhead();
        if (snapshot_.fork) drawFork(*snapshot_.fork);
        drawChanges();
        drawEventMarks(frame_, frame_.anchor("event lane", events_), span_.from, span_.to);
        if (const auto time = takeTimeMouse(frame_, whole_); time && !snapshot_.timeline.seeking) drawPointer(*time);
        ImGui::PopClipRect();
    }

private:
    [[nodiscard]] float xOf(double time) const { return std::round(span_.xOf(time, whole_)); }

    /// The part of a lane between two times.
    [[nodiscard]] Rect part(const Rect& lane, double from, double to) const {
        const float left = xOf(std::max(from, span_.from));
        return {left, lane.y, xOf(std::min(to, span_.to)) - left, lane.height};
    }

    void drawLanes() const {
        const auto lane = [&](const Rect& box, std::string_view label) {
            drawText({labels_.x, box.y, labels_.width, box.height}, label, kLabel, kFaintText);
            drawBox(box, withAlpha(kControl, 130), px(2));
        };
        lane(band_, snapshot_.worlds.size() > 1 ? "A and B" : "Solver");
        lane(events_, "Events");
        lane(changes_, "Changes");
        if (frame_.ui.zoom.length == 0) return;
        const TimeSpan all = wholeSpan(snapshot_);
        const float left = all.xOf(span_.from, overview_), right = all.xOf(span_.to, overview_);
        drawBox(overview_, kControl, 0);
        drawBox({left, overview_.y, std::max(right - left, px(3)), overview_.height}, kDimText, 0);
    }

    void drawRuler() const {
        const Rect ruler = frame_.anchor("timeline", ruler_);
        for (const double tick : timeTicks(span_, 0.6F * ruler.width, kLabel)) {
            const std::string label = tickLabel(tick);
            const float x = xOf(tick), width = textWidth(label, kLabel);
            drawBox({x, ruler.y + px(5), 1, ruler.height - px(5)}, kChosen, 0);
            if (x + px(6) + width <= ruler.right())
                drawText({x + px(6), ruler.y, width, ruler.height}, label, kLabel, kFaintText);
        }
        const double dt = frame_.settings.dt;
        if (dt / span_.length() * ruler.width < px(6)) return;
        for (const Sample* sample : frame_.world().history.outline(span_.from, span_.to, dt)) {
            if (span_.holds(sample->time)) drawBox({xOf(sample->time), ruler.bottom() - px(3), 1, px(3)}, kChosen, 0);
        }
    }

    /// In the colours of the solvers that ran. What lies after the present frame is dim.
    void drawBand(std::size_t branch) const {
        const double forked = snapshot_.fork ? snapshot_.fork->time : 0;
        Rect lane = band_;
        if (snapshot_.worlds.size() > 1) lane = branch == 0 ? lane.cutTop(px(6)) : lane.cutBottom(px(6));
        const auto paint = [&](double from, double to, ImU32 color) {
            from = std::max({from, snapshot_.timeline.firstTime, branch == 0 ? 0 : forked});
            drawBox(part(lane, from, std::min(to, snapshot_.time)), withAlpha(color, kPastAlpha), 0);
            drawBox(part(lane, std::max(from, snapshot_.time), to), withAlpha(color, kFutureAlpha), 0);
        };
        double from = 0, to = 0;
        ImU32 color = 0;
        const History& history = snapshot_.worlds[branch].history;
        for (const Sample* sample : history.outline(span_.from, span_.to, 8 * span_.length() / whole_.width)) {
            const ImU32 next = branchColor(snapshot_, branch, *sample);
            if (next != color) paint(std::exchange(from, sample->start), to, std::exchange(color, next));
            to = sample->time;
        }
        // Frames can be known before their figures are: in a recording, or in a branch that has yet to catch up.
        paint(from, to, color);
        if (snapshot_.timeline.playback) paint(to, snapshot_.timeline.lastTime, branchColor(snapshot_, branch));
    }

    /// The frames that passed while the history was off.
    void drawLoss() const {
        const bool off = snapshot_.timeline.keeping == TimelineInfo::Keeping::Off;
        const Rect box = off ? band_ : part(band_, 0, snapshot_.timeline.firstTime);
        if (box.empty()) return;
        drawBox(frame_.anchor("not kept", box), withAlpha(kError, 28), px(2));
        const std::string_view text = off ? "The history is off: there is no going back" : "Not kept";
        if (textWidth(text, kLabel) < box.width) drawText(box, text, kLabel, kError, 0.5F);
    }

    void drawHead(double time, ImU32 color) const {
        if (!span_.holds(time)) return;
        const float x = xOf(time), half = px(5), top = ruler_.y + px(1);
        drawBox({x - 1, top, 2, whole_.bottom() - top}, color, 0);
        ImGui::GetWindowDrawList()->AddTriangleFilled({x - half, top}, {x + half, top}, {x, top + px(8)}, color);
    }

    void drawPlayhead() const {
        drawHead(snapshot_.time, kText);
        const auto& seeking = snapshot_.timeline.seeking;
        if (!seeking) return;
        const SharedLog<Sample>& samples = snapshot_.worlds.front().history.samples();
        const std::size_t before = samples.countWhile([&](const Sample& sample) { return sample.step <= *seeking; });
        const double goal = before == 0 ? 0 : samples[before - 1].time;
        drawHead(goal, kWarning);
        const std::string text = "Going to frame " + count(*seeking) + "…";
        const float width = textWidth(text, kLabel) + px(12), x = std::clamp(xOf(goal), ruler_.x, ruler_.right());
        const Rect box{x + px(8) + width > ruler_.right() ? x - px(8) - width : x + px(8), ruler_.y, width, px(16)};
        drawBox(box, kControl, px(4));
        drawText(box, text, kLabel, kWarning, 0.5F);
    }

    /// Returns the place of a mark on the band, if it is in view.
    [[nodiscard]] std::optional<Rect> markAt(const char* name, double time) const {
        if (!span_.holds(time)) return {};
        return frame_.anchor(name, {xOf(time) - px(6), band_.y, 2 * px(6), band_.height});
    }

    void drawDivergence(const char* name, const std::optional<Divergence>& divergence, bool visible) const {
        const auto box = divergence ? markAt(name, divergence->time) : std::nullopt;
        if (!box) return;
        if (clickable(name, *box)) goToDivergence(frame_, *divergence);
        tooltip(visible ? "The branches are first a millimetre apart" : "The branches first differ",
                divergenceText(*divergence, snapshot_) + "\nClick to go there");
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        const ImVec2 middle{box->x + box->width / 2, box->y + box->height / 2};
        draw.AddNgonFilled(middle, px(8), kPanel, 4);
        draw.AddNgonFilled(middle, px(6), ImGui::IsItemHovered() ? kWarning : kText, 4);
        if (!visible) draw.AddNgonFilled(middle, px(3.5F), kPanel, 4);
    }

    void drawFork(const ForkInfo& fork) const {
        drawDivergence("first divergence mark", fork.first, false);
        drawDivergence("visible divergence mark", fork.visible, true);
        if (!span_.holds(fork.time)) return;
        // It stands to the left of its time, as the first divergence mostly follows at once.
        const Rect box = frame_.anchor(
            "fork mark", {std::max(xOf(fork.time) - px(22), whole_.x - px(7)), band_.y, px(17), band_.height});
        if (box.right() > xOf(fork.time)) return;
        if (clickable("fork", box)) frame_.send(Seek{fork.step});
        tooltip(fmt::format("Forked at {}, frame {}", timeText(fork.time, snapshot_), count(fork.step)),
                "Click to go there");
        drawBox(box, kPanel, 0);
        drawIcon(Icon::Fork, {box.x, box.y - px(5), box.width, box.height + 2 * px(5)},
                 ImGui::IsItemHovered() ? kWarning : kText);
    }

    /// A square for a setting, and a dot for anything else. Those that would overlap share one.
    void drawChanges() const {
        const std::vector<ChangeMark> marks = changesIn(snapshot_, span_);
        for (auto first = marks.begin(); first != marks.end();) {
            const float x = xOf(first->change->time);
            const auto last = std::find_if(first, marks.end(),
                                           [&](const ChangeMark& mark) { return xOf(mark.change->time) > x + px(7); });
            const std::span group(first, last);
            const Rect box = frame_.anchor(fmt::format("change {}", first->change->step),
                                           {x - px(4), changes_.y, 2 * px(4), changes_.height});
            if (clickable(fmt::format("change {}", first->change->step), box)) frame_.send(Seek{first->change->step});
            const bool oneReach = std::ranges::count(group, first->reach, &ChangeMark::reach) == last - first;
            ImU32 color = oneReach && first->reach != Reach::Both
                              ? branchColor(snapshot_, first->reach == Reach::B ? 1 : 0)
                              : kDimText;
            if (ImGui::IsItemHovered()) color = kText;
            const bool setting =
                std::ranges::any_of(group, [](const ChangeMark& mark) { return mark.change->setting; });
            const float half = px(setting ? 4 : 3);
            drawBox({x - half, box.y + box.height / 2 - half, 2 * half, 2 * half}, color, setting ? 1 : half);
            if (ImGui::IsItemHovered() && ImGui::BeginTooltip()) {
                listChanges(snapshot_, group);
                ImGui::EndTooltip();
            }
            first = last;
        }
    }

    void drawPointer(double time) const {
        drawBox({xOf(time), whole_.y, 1, whole_.height}, kFaintText, 0);
        const std::string text = timeText(time, snapshot_);
        const float width = textWidth(text, kLabel) + px(10);
        const Rect box{std::min(xOf(time), ruler_.right() - width), ruler_.y, width, px(16)};
        drawBox(box, kChosen, px(3));
        drawText(box, text, kLabel, kText, 0.5F);
    }

    const Frame& frame_;
    const Snapshot& snapshot_;
    TimeSpan span_;
    Rect labels_, whole_, ruler_, band_, events_, changes_, overview_;
};

}  // namespace

void drawTrack(const Frame& frame, Rect area) { Track(frame, area).draw(); }

}  // namespace jostle::app
