#include "engine/recording/fields.h"
#include "engine/rod/world/rod_set.h"

namespace jostle::jrec {

using namespace std::string_view_literals;

static void keep(const Field& field, rod::Element& element) {
    keepChoice(field, element, std::array{"helix"sv, "clothoid"sv});
}

static void keep(const Field& field, rod::Filament& f) {
    keepAll(field, f, "length", f.length, "radius_y", f.radiusY, "radius_z", f.radiusZ, "density", f.density, "young",
            f.young, "poisson", f.poisson, "damping", f.damping, "element", f.element, "elements", f.elements, "planar",
            f.planar, "natural", f.natural);
}

static void keep(const Field& field, RodPin& p) { keepAll(field, p, "body", p.body, "anchor", p.anchor); }

static void keep(const Field& field, Rod& r) {
    keepAll(field, r, "name", r.name, "filament", r.filament, "initial", r.initial, "clamp_body", r.clampBody, "clamp",
            r.clamp, "pin", r.pin, "material", r.material, "contact_radius", r.contactRadius, "self_contact",
            r.selfContact, "color", r.color, "fibres", r.fibres, "tip", r.tip, "first_knot", r.firstKnot, "first_point",
            r.firstPoint, "buried_root", r.buriedRoot, "buried_tip", r.buriedTip);
}

static void keep(const Field& field, RodStudy& study) { keepChoice(field, study, kRodStudyNames); }

static void keep(const Field& field, RodSet& s) { keepAll(field, s, "all", s.all, "study", s.study); }

void keep(const Field& field, std::shared_ptr<const RodSet>& rods) { keepShared(field, "rods", rods); }

}  // namespace jostle::jrec
