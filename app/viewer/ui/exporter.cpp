#include "app/viewer/ui/exporter.h"

#include <fmt/format.h>

#include "app/viewer/contact_csv.h"
#include "app/viewer/physics/plot_csv.h"
#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/exporter_kinds.h"
#include "app/viewer/ui/exporter_video.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/keys.h"
#include "app/viewer/ui/learned_file.h"

namespace jostle::app {
namespace {

namespace fs = std::filesystem;

std::optional<SaveKind> saveKindOf(Export kind) {
    if (kind == Export::Recording) return SaveKind::Recording;
    if (kind == Export::Scene || kind == Export::SceneAs) return SaveKind::Scene;
    if (kind == Export::Problem) return SaveKind::Problem;
    return kind == Export::FrameAsScene ? std::optional(SaveKind::Frame) : std::nullopt;
}

std::string detailOf(const Frame& frame, Export kind) {
    if (kind == Export::Video) return Filming::describe(frame);
    if (frame.snapshot.worlds.size() == 1 || kind == Export::Picture) return {};
    if (!saveKindOf(kind) && kind != Export::Learned) return "It holds both branches.";
    return fmt::format("It holds branch {}, the one that the panels show.", branchLetter(frame.focus()));
}

/// Returns whether its button was clicked.
bool drawProgress(const Frame& frame, const std::string& path, double share) {
    Rect row = reserve(0, px(30));
    const bool cancelled = button("Cancel", frame.anchor("cancel saving", row.cutRight(px(84))));
    row.cutRight(px(14));
    Rect line = row.cutTop(px(20));
    drawText(line.cutRight(px(44)), fmt::format("{:.0f} %", 100 * share), kSmall, kDimText, 1);
    drawName(line, "Writing " + fs::path(path).filename().string(), kBody, kText);
    row.cutTop(px(4));
    drawBar(row.cutTop(px(5)), share, solverColor(SolverKind::Optimizer));
    return cancelled;
}

/// A recording is written in the background, so this leaves the rest of the window to the user.
void drawSavingCard(const Frame& frame, const Viewport& viewport, const SaveProgress& saving) {
    const Rect first = viewport.panes().front().area, last = viewport.panes().back().area;
    ImGui::SetNextWindowPos({(first.x + last.right()) / 2, last.bottom() - px(56)}, ImGuiCond_Always, {0.5F, 1});
    ImGui::SetNextWindowSize({px(400), 0});
    ImGui::Begin("saving", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    if (drawProgress(frame, saving.path, saving.share)) frame.send(CancelSave{});
    ImGui::End();
}

}  // namespace

Exporter::Exporter() = default;
Exporter::~Exporter() = default;

void Exporter::build(const Frame& frame, Viewport& viewport, bool answered) {
    if (!active() && !frame.ui.choosingFile && !frame.ui.help) {
        if (pressed(ImGuiKey_S, ImGuiMod_Ctrl)) frame.ui.exportAsked = Export::Scene;
        if (pressed(ImGuiKey_S, ImGuiMod_Ctrl | ImGuiMod_Shift)) frame.ui.exportAsked = Export::SceneAs;
    }
    if (active()) frame.ui.choosingFile = frame.ui.help = false;
    if (closing_ == Closing::Asked) dialog_.reset();
    if (dialog_) {
        answer(frame);
    } else if (closing_ == Closing::Asked || (closing_ == Closing::AfterSaving && !job_)) {
        guardClosing(frame, answered);
    } else if (job_) {
        guarded([&] { work(frame, answered && !frame.snapshot.timeline.seeking); });
    } else if (const auto kind = std::exchange(frame.ui.exportAsked, std::nullopt)) {
        ask(frame, *kind);
    }
    closeIdleDialog();
    if (frame.snapshot.saving) drawSavingCard(frame, viewport, *frame.snapshot.saving);

    const bool captures = job_ && (job_->kind == Export::Picture || job_->kind == Export::Video);
    viewport.setCapture(captures ? std::optional(frame.ui.look.quality) : std::nullopt);
    if (job_) job_->capturing = captures;
    if (dialog_ || job_) return;
    if (returnTo_) frame.send(Seek{*std::exchange(returnTo_, std::nullopt)});
    if (std::exchange(resume_, false)) frame.send(SetPaused{false});
    if (news_) frame.send(*std::exchange(news_, std::nullopt));
}

void Exporter::ask(const Frame& frame, Export kind) {
    const std::string& source = frame.snapshot.scene->source;
    if (kind == Export::Scene && !sceneFileOf(frame.snapshot).empty()) {
        begin(frame, kind, source);
        return;
    }
    try {
        if (kind == Export::Video) VideoFile::findEncoder();
    } catch (const InputError& error) {
        news_ = Tell{true, "No video can be made", error.what()};
        return;
    }
    // What is saved is what was seen when the user asked.
    resume_ = !frame.settings.paused;
    frame.send(SetPaused{true});
    std::error_code ignored;
    const fs::path working = fs::current_path(ignored);
    const bool besideSource = folder_.empty() || kind == Export::Scene || kind == Export::SceneAs;
    const fs::path folder =
        besideSource && !kindOfFile(source).empty() ? readTypedPath(working, source).folder : folder_;
    dialog_.emplace(kind, folder.empty() ? working : folder, suggestedName(frame, kind));
}

void Exporter::answer(const Frame& frame) {
    const SaveDialog::Answer answer = dialog_->draw(frame, detailOf(frame, dialog_->kind()));
    if (answer == SaveDialog::Answer::None) return;
    if (answer == SaveDialog::Answer::Save) {
        folder_ = dialog_->path().parent_path();
        begin(frame, dialog_->kind(), dialog_->path());
    } else {
        closing_ = Closing::No;
    }
    dialog_.reset();
}

void Exporter::begin(const Frame& frame, Export kind, const std::string& path) {
    if (const auto saveKind = saveKindOf(kind)) {
        frame.send(Save{*saveKind, path, frame.focus(), frame.ui.camera});
        return;
    }
    job_ = Job{kind, path};
    if (kind != Export::Video) return;
    returnTo_ = frame.snapshot.steps;
    guarded([&] { filming_ = std::make_unique<Filming>(frame, path); });
}

void Exporter::work(const Frame& frame, bool settled) {
    const Snapshot& snapshot = frame.snapshot;
    if (filming_) {
        if (!beginDialog("Exporting the video", 460)) return;
        const bool cancelled =
            drawProgress(frame, job_->path, filming_->share()) || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
        ImGui::EndPopup();
        if (cancelled) {
            end({});
        } else if (settled && job_->capturing && filming_->advance(frame)) {
            succeed(filming_->summary());
        }
    } else if (settled && job_->kind == Export::Picture) {
        job_->pictureDue = job_->capturing;
    } else if (settled && job_->kind == Export::Learned) {
        saveLearned(frame.world(), job_->path);
        succeed();
    } else if (settled && job_->kind == Export::Plots) {
        writeFileAtomically(job_->path, plotsAsCsv(snapshot));
        succeed();
    } else if (settled && snapshot.settings.wantContacts) {
        writeFileAtomically(job_->path, contactsAsCsv(snapshot));
        std::size_t contacts = 0;
        for (const WorldSnapshot& world : snapshot.worlds) contacts += world.contacts.size();
        succeed(counted(contacts, "contact point", "contact points"));
    }
}

void Exporter::afterDraw(const Viewport& viewport) {
    guarded([&] {
        if (filming_ && filming_->wantsPicture()) filming_->take(viewport.image());
        if (!job_ || !job_->pictureDue) return;
        const render::Image image = viewport.image();
        render::writePng(image, job_->path);
        succeed(fmt::format("{} × {} pixels", image.width, image.height));
    });
}

void Exporter::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        end(Tell{true, "Nothing was exported", error.what()});
    }
}

void Exporter::succeed(const std::string& detail) {
    end(Tell{false, "The file is saved", detail.empty() ? job_->path : fmt::format("{}: {}.", job_->path, detail)});
}

void Exporter::end(std::optional<Tell> news) {
    news_ = std::move(news);
    job_.reset();
    filming_.reset();
}

void Exporter::guardClosing(const Frame& frame, bool answered) {
    const Snapshot& snapshot = frame.snapshot;
    const bool writing = job_ || snapshot.saving;
    if (closing_ == Closing::AfterSaving) {
        // If the edits are still not saved, a notice says why.
        if (answered) closing_ = snapshot.unsavedEdits ? Closing::No : Closing::Asked;
        return;
    }
    if (!writing && !snapshot.unsavedEdits) {
        closing_ = Closing::Now;
        return;
    }
    if (!beginDialog(writing ? "A file is still being written" : "Save your edits before closing?", 480)) return;
    std::string text =
        fmt::format("You have edited {}. If you do not save the scene, the edits are lost.", snapshot.scene->name);
    if (writing) text = "If you close the window now, it is dropped.";
    if (writing && !job_ && !snapshot.unsavedEdits) text += " If you wait, the window closes when it is whole.";
    paragraph(text, kBody, kDimText);
    reserve(0, px(6));
    Rect row = reserve(0, px(30));
    const bool save = !writing && (choice("Save", frame.anchor("save and close", row.cutRight(px(84))), true,
                                          solverColor(SolverKind::Optimizer)) ||
                                   ImGui::IsKeyPressed(ImGuiKey_Enter, false));
    if (!writing) row.cutRight(px(8));
    const bool stay = button("Cancel", frame.anchor("stay open", row.cutRight(px(84)))) ||
                      ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    const bool leave = button(writing && !snapshot.unsavedEdits ? "Close anyway" : "Close without saving",
                              frame.anchor("close anyway", row.cutLeft(px(168))));
    ImGui::EndPopup();
    if (stay) closing_ = Closing::No;
    if (leave) closing_ = Closing::Now;
    if (!save) return;
    closing_ = Closing::AfterSaving;
    ask(frame, Export::Scene);
}

}  // namespace jostle::app
