#pragma once

#include <deque>

#include "app/viewer/physics/input_kinds.h"
#include "app/viewer/physics/snapshot.h"
#include "engine/diagnosis/observer.h"
#include "engine/simulation.h"

namespace jostle::app {

/// All that a branch begins from.
struct Start {
    Scene scene;  ///< With the changes that the user has carried over.
    Tuning tuning;
    std::vector<Input> inputs{};  ///< Those changes that a scene cannot hold.
    UndoStack undo{};
    std::string interference{};
};

/// A simulation at one frame, with all that has been made of its steps so far. A copy goes on alike.
class World {
public:
    /// Without the start's inputs.
    explicit World(const Start& start);

    /// Throws DeviceError, with nothing changed, if the device fails.
    void step();

    /// Throws std::invalid_argument, and changes nothing, if the input makes no sense.
    void take(const Input& input, EditRole role);

    /// Takes the inputs that were logged at the present frame, and returns them.
    std::vector<Input> takeDue(const SharedLog<LoggedInput>& log);

    /// Whether it would change nothing.
    [[nodiscard]] bool ignores(const Input& input) const;

    /// The run's figures start again from here.
    void restartFigures();

    void setDevice(std::shared_ptr<const Device> device) { simulation_.setDevice(std::move(device)); }

    /// See Observer.
    void setWantsContacts(bool wanted) { observer_.setWantsContacts(simulation_, wanted); }

    /// A smaller copy, which has no frame to show until it has taken a step.
    [[nodiscard]] World checkpoint() const;

    /// The memory that a checkpoint takes, without the Model.
    [[nodiscard]] std::size_t checkpointBytes() const;

    [[nodiscard]] const Simulation& simulation() const { return simulation_; }
    [[nodiscard]] const FrameRecord& frame() const { return observer_.frame(); }
    [[nodiscard]] std::int64_t steps() const { return simulation_.steps(); }
    [[nodiscard]] bool blownUp() const { return frame().report.blownUp.has_value(); }
    [[nodiscard]] const Tuning& tuning() const { return notes_.tuning; }
    [[nodiscard]] const UndoStack& undo() const { return notes_.undo; }
    [[nodiscard]] const std::string& interference() const { return notes_.interference; }
    [[nodiscard]] bool holdsBody() const { return notes_.holdsBody; }
    [[nodiscard]] std::int64_t figuresFrom() const { return notes_.figuresFrom; }

    /// Without annals or a trace. Before the first step, the contacts are those that step will solve.
    [[nodiscard]] WorldSnapshot snapshot(bool withContacts) const;

private:
    struct Notes {
        Record record;
        Tuning tuning;
        UndoStack undo;
        std::string interference;
        bool holdsBody = false;
        std::int64_t figuresFrom = 0;
        double figuresSince = 0;  ///< [s]
        std::deque<double> stepMs{};
    };

    World(Simulation simulation, Observer observer, Notes notes);

    Simulation simulation_;
    Observer observer_;
    Notes notes_;
};

}  // namespace jostle::app
