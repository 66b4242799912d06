#include "app/viewer/ui/checks_panel.h"

#include <fmt/format.h>

#include <sstream>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"

namespace jostle::app {
namespace {

/// Each verdict has its own word and sign, beside its colour.
struct Badge {
    std::string_view word;
    Icon icon;
    ImU32 color;
};

const Badge& badgeOf(Verdict verdict) {
    static constexpr std::array kBadges{Badge{"pending", Icon::Ring, kDimText},
                                        Badge{"passing", Icon::Dot, hexColor(0x9CC9B4)},
                                        Badge{"passed", Icon::Tick, kGood}, Badge{"failed", Icon::Close, kError}};
    return kBadges[static_cast<std::size_t>(verdict)];
}

constexpr Badge kNotRun{"not run", Icon::Ring, kFaintText};

std::string_view unitOf(const Expectation& expectation) {
    return kQuantityUnits[static_cast<std::size_t>(expectation.field)];
}

int digitsFor(const Expectation& expectation) {
    const double width = expectation.high - expectation.low;
    if (!std::isfinite(width) || width <= 0) return 4;
    const double size = std::max(std::abs(expectation.low), std::abs(expectation.high));
    return std::clamp(static_cast<int>(std::ceil(std::log10(size / width))) + 2, 3, 7);
}

std::string subjectText(const Model& model, const Expectation& expectation) {
    constexpr std::array<std::string_view, 3> kMoments{"final", "greatest", "least"};
    const std::string_view field =
        expectation.field == Quantity::Moved ? "shift" : kQuantityNames[static_cast<std::size_t>(expectation.field)];
    return fmt::format("{} · {} {}", expectation.link.empty() ? model.info[expectation.body].name : expectation.link,
                       kMoments[static_cast<std::size_t>(expectation.at)], field);
}

/// 0 if its solver has run from the start. A fork alone does not count, though the branch's figures begin there.
double takeOverTime(const WorldSnapshot& world) { return world.history.solverSince(world.solver, world.time); }

/// A solver that took over after the end has only the other's results.
bool wasJudged(const Snapshot& snapshot, const WorldSnapshot& world) {
    const double since = takeOverTime(world);
    return since == 0 || since + world.model->dt / 2 <= snapshot.scene->duration;
}

/// The range is the middle half of the track, or runs off its end if it has none.
void drawGauge(const Rect& box, const Expectation& expectation, double value, ImU32 color) {
    double low = expectation.low, high = expectation.high;
    if (!std::isfinite(low)) low = high - 2 * std::abs(high);
    if (!std::isfinite(high)) high = low + 2 * std::abs(low);
    const auto across = [&](double at) {
        const double share = high > low ? 0.25 + 0.5 * (at - low) / (high - low) : 0.5;
        return box.x +
               std::round(box.width * static_cast<float>(std::isnan(share) ? 0.5 : std::clamp(share, 0.0, 1.0)));
    };
    const float middle = std::round(box.y + box.height / 2);
    const float from = std::isfinite(expectation.low) ? across(low) : box.x;
    const float to = std::isfinite(expectation.high) ? across(high) : box.right();
    drawBox({box.x, middle - 1, box.width, 2}, kHovered, 0);
    drawBox({from, middle - px(3), std::max(to - from, 1.0F), 2 * px(3)}, kChosen, px(2));
    if (!std::isnan(value)) drawBox({across(value) - 1, middle - px(6), px(3), 2 * px(6)}, color, 1);
}

void drawResult(const Frame& frame, const WorldSnapshot& world, std::size_t index) {
    const Expectation& expectation = world.record.checks.expectations()[index];
    const CheckResult& result = world.record.checks.results()[index];
    const bool judged = wasJudged(frame.snapshot, world);
    const Badge& badge = judged ? badgeOf(result.verdict) : kNotRun;
    Rect row = reserve(0, px(17));
    const Rect sign = row.cutLeft(px(16));
    drawIcon(badge.icon, {sign.x - px(5), sign.y - px(2), px(22), sign.height + 2 * px(2)}, badge.color);
    drawText(row.cutLeft(px(56)), badge.word, {14, true}, badge.color);
    if (frame.snapshot.worlds.size() > 1) {
        const std::size_t branch = &world - frame.snapshot.worlds.data();
        drawText(row.cutLeft(px(66)), capitalized(branchName(frame.snapshot, branch)), kSmall,
                 branchColor(frame.snapshot, branch));
    }
    if (!judged) return;
    const std::string value = valueText(expectation, result.value);
    drawText(row.cutRight(std::max(px(84), textWidth(value, {14, false}))), value, {14, false}, kText, 1);
    row.cutRight(px(4));
    drawGauge(row, expectation, result.value, badge.color);
}

/// Breaks lines at spaces only. ImGui would also break one after a decimal point.
void drawSentence(const std::string& sentence) {
    constexpr Font kSentence{13.5F, false};
    const float width = ImGui::GetContentRegionAvail().x - 2;
    std::string lines, line;
    std::istringstream words(sentence);
    for (std::string word; words >> word; line += word) {
        if (line.empty()) continue;
        line += ' ';
        if (textWidth(line + word, kSentence) <= width) continue;
        line.back() = '\n';
        lines += std::exchange(line, {});
    }
    paragraph(lines + line, kSentence, kText);
}

void drawCheck(const Frame& frame, std::size_t index) {
    const WorldSnapshot& first = frame.snapshot.worlds.front();
    const Expectation& expectation = first.record.checks.expectations()[index];
    const Rect gap = reserve(0, px(9));
    if (index > 0) drawBox({gap.x, gap.y + px(4), gap.width, 1}, kRule, 0);
    if (!expectation.what.empty()) drawSentence(expectation.what);

    const std::string subject = subjectText(*first.model, expectation), range = rangeText(expectation);
    Rect row = reserve(0, px(16));
    if (textWidth(subject, kSmall) + textWidth(range, kSmall) + px(8) > row.width) {
        drawText(std::exchange(row, reserve(0, px(16))), subject, kSmall, kDimText);
    } else {
        drawText(row, subject, kSmall, kDimText);
    }
    drawText(row, range, kSmall, kDimText, 1);
    for (const WorldSnapshot& world : frame.snapshot.worlds) drawResult(frame, world, index);
}

void drawProgress(const Frame& frame) {
    const Snapshot& snapshot = frame.snapshot;
    const SceneInfo& scene = *snapshot.scene;
    const bool finished = snapshot.worlds.front().record.checks.finished();
    Rect row = reserve(0, px(32));
    row.cutTop(px(8));
    if (choice("Run again", frame.anchor("run again", row.cutRight(px(84))), true)) frame.send(Restart{});
    tooltip("Restart the scene, and its checks with it.", "R");
    const std::string end = quantity(std::min(scene.duration, finished ? snapshot.time : HUGE_VAL), "s", true, 4);
    drawText(row, (finished ? "Settled at " : "Settles at ") + end, kTitle, kText);

    Rect bar = reserve(0, px(9)).cutBottom(px(3));
    drawBox(bar, kControl, 1);
    if (!finished) bar.width *= static_cast<float>(snapshot.time / scene.duration);
    drawBox(bar, finished ? kChosen : kDimText, 1);

    const std::string doubt = doubtAboutChecks(snapshot);
    const bool hint = scene.baselinePasses && !frame.settings.split;
    if (doubt.empty() && !hint) return;
    reserve(0, px(2));
    if (!doubt.empty()) {
        paragraph(doubt, kSmall, kWarning);
    } else {
        paragraph(
            fmt::format("On its defaults, the baseline {} this scene.", *scene.baselinePasses ? "passes" : "fails"),
            kSmall, kDimText);
    }
}

}  // namespace

std::string rangeText(const Expectation& expectation) {
    const auto text = [&](double bound) { return quantity(bound, unitOf(expectation), true, digitsFor(expectation)); };
    const bool magnitude = expectation.field >= Quantity::Speed;
    if (expectation.high == HUGE_VAL) return expectation.low == -HUGE_VAL ? "any" : "at least " + text(expectation.low);
    if (expectation.low == -HUGE_VAL || (magnitude && expectation.low <= 0)) return "at most " + text(expectation.high);
    std::string low = text(expectation.low);
    const std::string high = text(expectation.high), unit = high.substr(high.find(' '));
    if (low == high) {
        const double half = (expectation.high - expectation.low) / 2;
        return half > 0 ? high + " ± " + quantity(half, unitOf(expectation), true) : "exactly " + high;
    }
    if (low.ends_with(unit)) low.resize(low.size() - unit.size());
    return low + " to " + high;
}

std::string valueText(const Expectation& expectation, double value) {
    return quantity(value, unitOf(expectation), false, digitsFor(expectation));
}

std::string doubtAboutChecks(const Snapshot& snapshot) {
    if (!snapshot.interference.empty()) return snapshot.interference + ", so these are not the scene's own results.";
    for (const WorldSnapshot& world : snapshot.worlds) {
        if (takeOverTime(world) == 0) continue;
        return fmt::format("The {} took over at {}. Run again to judge it from the start.", name(world.solver),
                           quantity(takeOverTime(world), "s", true));
    }
    return {};
}

void drawChecksPanel(const Frame& frame) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
    drawProgress(frame);
    for (std::size_t i = 0; i < frame.snapshot.worlds.front().record.checks.results().size(); ++i) drawCheck(frame, i);
    reserve(0, px(4));
    ImGui::PopStyleVar();
}

void drawChecksFlag(const Frame& frame, const WorldSnapshot& world, Rect& row) {
    const Checker& checks = world.record.checks;
    if (checks.results().empty()) return;
    Verdict verdict = checks.finished() ? Verdict::Passed : Verdict::Passing;
    if (checks.count(Verdict::Failed) > 0) verdict = Verdict::Failed;
    const bool judged = wasJudged(frame.snapshot, world),
               waiting = verdict == Verdict::Passing && checks.count(Verdict::Pending) > 0;
    const Badge& badge = judged ? badgeOf(waiting ? Verdict::Pending : verdict) : kNotRun;
    std::string text = "checks not run";
    if (judged) {
        text = fmt::format("{} of {} {}", checks.count(verdict), counted(checks.results().size(), "check", "checks"),
                           badgeOf(verdict).word);
        if (world.disturbed || takeOverTime(world) > 0) text += " · disturbed";
    }

    Rect flag = frame.anchor("checks " + branchName(frame.snapshot, &world - frame.snapshot.worlds.data()),
                             row.cutLeft(std::min(textWidth(text, {14, true}) + row.height + px(10), row.width)));
    ImGui::PushID(&world - frame.snapshot.worlds.data() == 0 ? "A" : "B");
    if (clickable("checks", flag)) {
        frame.ui.tab = Tab::Checks;
        frame.ui.panels = true;
    }
    ImGui::PopID();
    tooltip("What the scene says should happen. Click to see each check.", doubtAboutChecks(frame.snapshot));
    drawBox(flag, ImGui::IsItemHovered() ? kHovered : kCard, px(6));
    drawIcon(badge.icon, flag.cutLeft(flag.height), badge.color);
    drawText(flag, text, {14, true}, badge.color);
}

}  // namespace jostle::app
