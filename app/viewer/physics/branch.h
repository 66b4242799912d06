#pragma once

#include "app/viewer/physics/checkpoints.h"
#include "app/viewer/physics/chronicle.h"

namespace jostle::app {

/// What is kept of every frame.
struct FrameMark {
    double time = 0;
    std::uint64_t hash = 0;
    double work = 0;  ///< The wall time that the steps up to it first took [s].
};

/// A run as far as it is known, which is enough to simulate it again.
struct Script {
    std::shared_ptr<const Start> start;
    SharedLog<LoggedInput> inputs;  ///< They may reach beyond the last frame.
    SharedLog<FrameMark> marks;     ///< From the history's first frame on.
};

/// The scene as the user has edited it.
struct EditedScene {
    std::int64_t step = 0;
    std::shared_ptr<const Model> model;
    UndoStack undo;
};

/// One line of a run's history, and a world at some frame of it. A copy is a fork.
class Branch {
public:
    /// What becomes of the later inputs when one comes in the past.
    enum class Later : std::uint8_t { Drop, Keep };

    explicit Branch(Start start);

    /// Stands at the start of a run whose frames are known, but have not been simulated here.
    Branch(Script script, Chronicle chronicle);

    /// Goes to the next frame, and takes its inputs. Returns false if that frame was known and has come out otherwise;
    /// the history then ends there. Throws DeviceError, with nothing changed, if the device fails.
    bool advance();

    /// Goes back, or skips ahead, to where the fewest steps lead to that frame.
    void approach(std::int64_t step);

    /// Logs an input at the present frame, and forgets the frames after it. Throws as World::take() does.
    void take(const Input& input, EditRole role, Later later);

    void forgetFuture(Later later);

    /// The run's figures start again whenever it passes this frame. 0 is never.
    void restartFiguresAt(std::int64_t step);

    void setBudget(std::size_t bytes);
    void setDevice(std::shared_ptr<const Device> device, bool wantsContacts);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const Script& script() const { return script_; }
    [[nodiscard]] const Annals& annals() const { return chronicle_.annals(); }
    [[nodiscard]] const Checkpoints& checkpoints() const { return checkpoints_; }
    [[nodiscard]] bool keepsHistory() const { return !checkpoints_.empty(); }

    [[nodiscard]] std::int64_t firstStep() const { return firstStep_; }
    [[nodiscard]] std::int64_t lastStep() const { return firstStep_ + std::ssize(script_.marks) - 1; }
    [[nodiscard]] const FrameMark& markOf(std::int64_t step) const { return script_.marks[step - firstStep_]; }

    /// With the edits of later frames too.
    [[nodiscard]] EditedScene edited() const;

    [[nodiscard]] TimelineInfo timeline() const;

private:
    void beginHistory();
    void addFrame(double start, double seconds);
    void forgetAfter(std::int64_t step);
    void keepCheckpointIfDue();
    void keepWithinBudget();
    [[nodiscard]] std::size_t logBytes() const;
    std::vector<Input> takeDue();

    Script script_;
    World world_;
    Checkpoints checkpoints_;
    Chronicle chronicle_;
    std::optional<EditedScene> lastEdit_;
    std::shared_ptr<const Device> device_;
    bool wantsContacts_ = true;
    std::size_t budget_ = kDefaultHistoryBudget;
    std::int64_t firstStep_ = 0, figuresFrom_ = 0;
};

}  // namespace jostle::app
