#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"

namespace jostle::app {
namespace {

/// Unexplained energy stands out from this share of the ledger's scale.
constexpr double kNotableShare = 0.01;

void drawQuality(const Frame& frame) {
    const Table table(frame.snapshot);
    table.header();
    table.number("Penetration", "m", [](WorldRef w) { return w.run.penetrationMean; });
    table.number("Deepest", "m", [](WorldRef w) { return w.run.penetrationMax; });
    table.number("Violation", "%", [](WorldRef w) { return 100 * w.run.violation; });
    table.number("Energy drift", "%/s", [](WorldRef w) { return 100 * w.run.energyDrift; });
    table.number("Jitter", "m/s", [](WorldRef w) { return shownJitter(w.run.jitter); });
    if (!frame.world().model->joints.empty()) {
        table.number("Joint error", "m", [](WorldRef w) { return w.run.jointErrorMax; });
        table.number("Joint angle error", "rad", [](WorldRef w) { return w.run.jointAngleErrorMax; });
    }
    if (frame.snapshot.worlds.back().run.torqueCompliance) {
        table.row("Torque compliance",
                  [](WorldRef w) { return quantity(100 * w.run.torqueCompliance.value_or(HUGE_VAL), "%", true, 4); });
    }
}

/// The rows above the rule add up to those below it.
void drawLedgerRows(const Frame& frame) {
    const Table table(frame.snapshot);
    const auto term = [&](std::string_view label, double EnergyLedger::* field, double sign, std::string_view help) {
        table.number(label, "J", [&](WorldRef w) { return sign * (w.metrics.ledger.*field); });
        tooltip(help);
    };
    heading("Energy ledger");
    term("At the start", &EnergyLedger::atStart, 1,
         "Kinetic and potential energy. The height is that above the origin.");
    term("Work of motors", &EnergyLedger::motorWork, 1, "With that of kinematic bodies and a crowd's legs.");
    term("Your work", &EnergyLedger::userWork, 1, "That of grabs, and what edits brought in or took out.");
    term("Lost to friction", &EnergyLedger::frictionLoss, -1, "With rolling resistance, and the losses in joints.");
    term("Lost in impacts", &EnergyLedger::impactLoss, -1, "What landings and bounces took.");
    table.colored("Unexplained", [](WorldRef w) {
        const EnergyLedger& ledger = w.metrics.ledger;
        const bool notable = std::abs(ledger.unexplained) > kNotableShare * ledger.scale;
        return Table::Cell{quantity(ledger.unexplained, "J"), notable ? kError : kText};
    });
    tooltip("What physics does not account for: the solver's and the integrator's error. Positive is a gain.");
    const Rect rule = reserve(0, px(3));
    drawBox({rule.x, rule.y + px(1), rule.width, 1}, kChosen, 0);
    term("Kinetic now", &EnergyLedger::kinetic, 1, "With that of the joints' armatures.");
    term("Potential now", &EnergyLedger::potential, 1, "In gravity and in the joints' springs.");
}

int worstIsland(WorldRef world) {
    const auto& islands = world.solve.islands;
    if (islands.empty()) return -1;
    const auto badness = [](const IslandReport& island) { return island.residual / island.tolerance; };
    return static_cast<int>(std::ranges::max_element(islands, {}, badness) - islands.begin());
}

void drawCost(const Frame& frame) {
    const Table table(frame.snapshot);
    heading("This step");
    using Counter = std::pair<std::string_view, int SolveReport::*>;
    for (const Counter& counter :
         {Counter{"Contacts", &SolveReport::contacts}, Counter{"Islands", &SolveReport::islands},
          Counter{"Clusters", &SolveReport::clusters}, Counter{"Sweeps", &SolveReport::sweeps},
          Counter{"Substeps", &SolveReport::substeps}, Counter{"Newton steps", &SolveReport::newtonSteps},
          Counter{"Over budget", &SolveReport::starvedIslands}}) {
        table.row(counter.first, [&](WorldRef w) { return count(w.report.solve.*counter.second); });
    }
    table.row("At the cap",
              [](WorldRef w) { return count(std::ranges::count(w.solve.islands, true, &IslandReport::capped)); });
    tooltip("Islands that ran out of iterations before they were solved.");
    heading("Step time");
    table.number("Mean", "s", [](WorldRef w) { return w.stepTimes.mean / 1000; });
    table.number("Median", "s", [](WorldRef w) { return w.stepTimes.median / 1000; });
    table.number("99th percentile", "s", [](WorldRef w) { return w.stepTimes.p99 / 1000; });
}

}  // namespace

void inspectRun(const Frame& frame) {
    drawInspectorTitle(frame, "This run");
    paragraph("Click a body or a contact to see its numbers.", kSmall, kDimText);
    drawFrameCheck(frame);
    drawQuality(frame);
    drawLedgerRows(frame);
    heading("Solve of the worst island");
    drawConvergence(frame, worstIsland);
    drawCost(frame);
}

}  // namespace jostle::app
