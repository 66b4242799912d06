#include "app/viewer/ui/surface_settings.h"

#include <fmt/format.h>

#include "app/viewer/ui/setting.h"

namespace jostle::app {

std::optional<SurfaceChange> drawSurface(const Frame& frame, int index, Material material,
                                         const std::string& frictionKey, const std::string& restitutionKey) {
    // One that an edit added has nothing to go back to.
    const std::vector<Material>& atStart = frame.snapshot.scene->initial.materials;
    const Material initial = index < std::ssize(atStart) ? atStart[index] : material;
    std::optional<double> changed;
    const Setting friction{frictionKey, "Friction", "",
                           "Coulomb coefficient. A pair of bodies uses the geometric mean of their two.",
                           Range{0, std::max(2.0, initial.friction)}};
    if (editSetting(frame, friction, material.friction, initial.friction, kDimText)) changed = material.friction;

    const bool learned = !material.preset.empty() && !material.statesRestitution();
    if (!material.preset.empty()) {
        const std::string help = fmt::format(
            "Its restitution is that of {}, and depends on what it strikes and how fast. The Learning tab shows it.",
            material.preset);
        const Setting source{"learned " + restitutionKey, "Learned bounce", "", help, {}};
        if (const auto on = drawSetting(frame, source, learned ? 1 : 0, initial.statesRestitution() ? 0 : 1)) {
            changed = on;
            material.restitutionStated = learned;
            material.restitution = learned ? initial.restitution : 0;
        }
    }
    const Setting restitution{
        restitutionKey, "Restitution", "",
        "Share of the closing speed that a bounce gives back. A pair uses the larger of their two.", Range{0, 1}};
    if (!learned && editSetting(frame, restitution, material.restitution, initial.restitution, kDimText)) {
        changed = material.restitution;
        if (!material.preset.empty()) material.restitutionStated = true;
    }
    if (!changed) return std::nullopt;
    return SurfaceChange{SetMaterial::like(index, material), *changed};
}

}  // namespace jostle::app
