#pragma once

#include <functional>
#include <map>

#include "app/viewer/physics/snapshot.h"
#include "app/viewer/ui/census.h"
#include "app/viewer/ui/edit_state.h"
#include "app/viewer/ui/learning_state.h"
#include "app/viewer/ui/rod_panel_state.h"
#include "app/viewer/ui/widgets.h"
#include "render/overlay.h"

namespace jostle::app {

using Selection = std::variant<std::monostate, BodyIndex, ContactKey>;

enum class Tab : std::uint8_t {
    Scenes,
    Solver,
    World,
    View,
    Crowd,
    Robot,
    Joints,
    Checks,
    Inspect,
    Events,
    Edit,
    Fork,
    Learning,
    Rods
};

/// What a scene is mainly about, which decides its plots.
enum class Subject : std::uint8_t { Contacts, Motors, Crowd };

/// What the user asks to save or export.
enum class Export : std::uint8_t {
    Recording,
    Scene,
    SceneAs,
    FrameAsScene,
    Picture,
    Video,
    Contacts,
    Plots,
    Problem,
    Learned
};

/// One of a branch's events, by its frame and its place among that frame's.
struct EventChoice {
    int branch = 0;
    std::int64_t step = 0;
    int place = 0;

    bool operator==(const EventChoice&) const = default;
};

/// The part of the history that the timeline and the plots show [s].
struct TimeZoom {
    double start = 0;
    double length = 0;  ///< 0 for all of it.
};

/// What the inspector has found of a body among all of a branch's contacts.
struct BodyFindings {
    std::uint64_t serial = 0;  ///< Of the WorldSnapshot.
    BodyIndex body = 0;
    FollowedSample sample{};
    std::vector<std::pair<ContactKey, ContactState>> loaded{};
};

/// What the user has chosen that physics need not know.
struct UiState {
    float scale = 0;  ///< Window coordinates to a design unit; 0 follows the display.
    bool panels = true;
    bool help = false;
    bool choosingFile = false;
    bool choosingModel = false;              ///< That file is to be a trained model, and no scene.
    std::vector<std::string> recentFolders;  ///< Of the files opened, the latest first.
    Tab tab = Tab::Solver;
    render::Overlays overlays;
    bool joints = true;        ///< Their signs are drawn.
    int joint = 0;             ///< The one in the Joints tab.
    int robot = 0;             ///< The one in the Robot tab.
    bool followRobot = false;  ///< The camera goes with it.
    bool scrollToNotes = false;
    bool trails = true;  ///< Of the checked bodies, while the Checks tab is open.
    Projectile projectile = Projectile::Ball;
    render::Look look;
    bool autoQuality = true;  ///< A software renderer draws at its best only while all is still.
    Selection selection;
    bool ghost = false;  ///< A fork shows in one pane, with B as a ghost over A.
    std::optional<EventChoice> event;
    std::bitset<kEventKeys.size()> hiddenEvents;  ///< By EventKind.
    std::optional<Export> exportAsked;            ///< Until the exporter takes it up.
    std::optional<std::string> problemAsked;      ///< An FCLIB file, until its dialog opens.
    bool snapping = false;
    EditState edit;
    LearningState learning;
    RodPanelState rods;
    Censuses censuses;
    std::array<BodyFindings, 2> findings;  ///< By branch.
    std::optional<SceneCamera> camera;     ///< Where the view's is.
    int dismissedNotice = 0;
    int scrolledToRun = 0;  ///< The run whose scene the browser last brought into view.
    int unfoldedForRun = 0;
    std::string search;                         ///< In the browser's field.
    std::map<std::string_view, bool> unfolded;  ///< The browser's categories.

    TimeZoom zoom;
    std::optional<double> scrubbing;     ///< The time under the pointer, while it drags the playhead [s].
    std::bitset<kPlotCount> otherScale;  ///< By Plot: logarithmic where it is linear by default, and the reverse.

    /// What each plot shows, for each Subject.
    std::array<std::array<Plot, 8>, 3> plots{
        {{Plot::Penetration, Plot::Violation, Plot::EnergyDrift, Plot::StepTime, Plot::Ledger, Plot::Jitter,
          Plot::Stages, Plot::Deepest},
         {Plot::Torques, Plot::Compliance, Plot::Penetration, Plot::StepTime, Plot::Stages, Plot::EnergyDrift,
          Plot::Violation, Plot::Deepest},
         {Plot::Flow, Plot::Density, Plot::Compression, Plot::Penetration, Plot::StepTime, Plot::Stages,
          Plot::PersonContacts, Plot::WalkingSpeed}}};

    /// Shows its numbers too, unless it is a body to be edited.
    void select(const Selection& chosen) {
        selection = chosen;
        const bool editing = tab == Tab::Edit && std::holds_alternative<BodyIndex>(chosen);
        if (!editing && !std::holds_alternative<std::monostate>(chosen)) tab = Tab::Inspect;
    }

    void showJoint(int chosen) {
        joint = chosen;
        tab = Tab::Joints;
        panels = true;
    }

    /// What was repaired and ignored in the robot's file.
    void showNotes() {
        tab = Tab::Robot;
        panels = scrollToNotes = true;
    }
};

/// Frames in a second.
struct FrameRate {
    double mean = 0, deviation = 0;
};

/// What the panels read and act on while one frame is built.
struct Frame {
    const Snapshot& snapshot;
    const Settings& settings;  ///< The snapshot's, with the commands that it has not yet seen.
    UiState& ui;
    std::function<void(Command)> send;
    std::map<std::string, Rect>& anchors;  ///< Where controls lie, by name, for tests that click them.

    void edit(Edit change, EditRole role = EditRole::Passing) const {
        send(EditWorld{snapshot.scene->run, std::move(change), role});
    }

    /// The branch that the panels show and set.
    [[nodiscard]] int focus() const { return snapshot.worlds.size() > 1 && settings.reach == Reach::B ? 1 : 0; }

    [[nodiscard]] const WorldSnapshot& world() const { return snapshot.worlds[focus()]; }

    [[nodiscard]] const BodyCensus& census(const WorldSnapshot& of) const { return ui.censuses.of(of.model); }

    /// With the user's changes.
    [[nodiscard]] JointDrive driveOf(int joint) const {
        const auto edited = settings.drives.find(joint);
        return edited == settings.drives.end() ? world().model->joints[joint].drive : edited->second;
    }

    /// Records a control's place, and passes it on. A window finds its place only in its second frame.
    [[nodiscard]] Rect anchor(std::string name, const Rect& box) const {
        if (!ImGui::IsWindowAppearing()) anchors[std::move(name)] = box;
        return box;
    }
};

}  // namespace jostle::app
