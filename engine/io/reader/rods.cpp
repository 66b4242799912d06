#include <fmt/format.h>

#include "engine/io/curve_file.h"
#include "engine/io/names.h"
#include "engine/io/reader/parts.h"
#include "engine/rod/held_shape.h"
#include "engine/rod/world/rod_model.h"

namespace jostle::reader {
namespace {

using Type = JsonValue::Type;

constexpr Range kRodLength{1e-6, 1e6, "m"}, kRadius{1e-9, 1e3, "m"}, kRodDensity{1e-9, 1e12, "kg/m^3"};
constexpr Range kYoung{1e-3, 1e18, "Pa"}, kPoisson{-0.999, 0.5, ""}, kDamping{0, 1e6, "s"},
    kCurvature{-1e9, 1e9, "1/m"};
constexpr std::array<std::string_view, 2> kElementNames{"helix", "clothoid"};

constexpr double kPoorFit = 0.01;  ///< Of a rod's length.

int readCount(const JsonField& field, int least, int most) {
    const double count = field.number({static_cast<double>(least), static_cast<double>(most), ""});
    if (count != std::floor(count)) field.fail(fmt::format("must be a whole number, not {}.", count));
    return static_cast<int>(count);
}

/// All but its length and its natural curvatures.
rod::Filament readFilament(const JsonField& field) {
    rod::Filament filament;
    refuseBoth(field, "radius", "radii");
    if (const auto radii = field.find("radii")) {
        const auto both = radii->elements(2, "[along y, along z]");
        filament.radiusY = both[0].number(kRadius);
        filament.radiusZ = both[1].number(kRadius);
    } else {
        filament.radiusY = filament.radiusZ = field.require("radius").number(kRadius);
    }
    filament.density = field.require("density").number(kRodDensity);
    filament.young = field.require("young").number(kYoung);
    filament.poisson = field.require("poisson").number(kPoisson);
    filament.damping = field.require("damping").number(kDamping);
    filament.elements = readCount(field.require("elements"), 1, rod::kMostElements);
    if (const auto kind = field.find("element")) {
        filament.element = static_cast<rod::Element>(readChoice(*kind, "element", kElementNames));
    }
    readSwitch(field, "planar", filament.planar);
    return filament;
}

/// One for all knots, or one for each.
std::vector<Vec3> readCurvatures(const JsonField& field, const rod::Filament& filament) {
    std::vector<Vec3> curvatures;
    const std::vector<JsonField> entries = field.elements();
    if (entries.empty() || entries[0].type() != Type::Array) {
        curvatures.assign(filament.knots(), field.vector(kCurvature));
    } else {
        for (const JsonField& entry : entries) curvatures.push_back(entry.vector(kCurvature));
    }
    blaming(field, [&] { rod::checkCurvatures(filament, curvatures); });
    return curvatures;
}

class RodReader {
public:
    const NameTable& materials;
    const NameTable& bodies;
    const std::filesystem::path& folder;
    const FileSource& files;
    const Model& model;

    [[nodiscard]] Rod read(const JsonField& field) const {
        field.expectKeys({"name",
                          "material",
                          "length",
                          "radius",
                          "radii",
                          "density",
                          "young",
                          "poisson",
                          "elements",
                          "element",
                          "planar",
                          "natural_curvature",
                          "initial_curvature",
                          "curve",
                          "damping",
                          "clamp",
                          "pin",
                          "contact_radius",
                          "self_contact",
                          "color",
                          "fibres"});
        Rod rod;
        rod.name = field.require("name").string();
        if (rod.name.empty()) field.require("name").fail("must not be empty.");
        rod.filament = readFilament(field);
        const JsonField clamp = field.require("clamp");
        clamp.expectKeys({"body", "position", "orientation"});
        rod.clampBody = holderIn(clamp);
        const Pose pose = field.find("curve") ? readCurve(field, rod) : readShape(field, rod);
        rod.clamp = rod.clampBody == kWorld ? pose : inverse(model.info[rod.clampBody].initialPose) * pose;
        if (const auto pin = field.find("pin")) {
            pin->expectKeys({"body"});
            rod.pin = pinAtTip(rod, model, holderIn(*pin));
        }

        if (const auto material = field.find("material")) rod.material = materials.resolve(*material);
        rod.contactRadius = std::max(rod.filament.radiusY, rod.filament.radiusZ);
        readNumber(field, "contact_radius", kRadius, rod.contactRadius);
        readSwitch(field, "self_contact", rod.selfContact);
        if (const auto color = field.find("color")) rod.color = readColor(*color);
        if (const auto fibres = field.find("fibres")) rod.fibres = readCount(*fibres, 0, kMostFibres);
        blaming(field, [&] { checkRod(rod, model); });
        return rod;
    }

private:
    [[nodiscard]] BodyIndex holderIn(const JsonField& end) const {
        const JsonField name = end.require("body");
        if (!bodies.find(name.string()) && name.string().ends_with(".tip")) {
            name.fail("a rod cannot be held by another's tip. Hold both by a small body.");
        }
        return bodies.resolve(name);
    }

    // These two return the clamp, in the world.

    static Pose readShape(const JsonField& field, Rod& rod) {
        rod::Filament& filament = rod.filament;
        filament.length = field.require("length").number(kRodLength);
        filament.natural.resize(filament.knots());
        if (const auto natural = field.find("natural_curvature")) filament.natural = readCurvatures(*natural, filament);
        const auto initial = field.find("initial_curvature");
        rod.initial = initial ? readCurvatures(*initial, filament) : filament.natural;
        const JsonField clamp = field.require("clamp");
        static_cast<void>(clamp.require("position"));
        const Pose pose = readPose(clamp);
        return {pose.position, normalized(pose.orientation)};
    }

    [[nodiscard]] std::vector<Vec3> readPoints(const JsonField& curve) const {
        refuseBoth(curve, "points", "file");
        if (const auto file = curve.find("file")) {
            try {
                return readCurveFile(findFile(folder, file->string()).string(), files);
            } catch (const InputError& error) {
                file->fail(error.what());
            }
        }
        std::vector<Vec3> points;
        for (const JsonField& point : curve.require("points").elements()) points.push_back(point.vector(kPosition));
        return points;
    }

    Pose readCurve(const JsonField& field, Rod& rod) const {
        const JsonField curve = field.require("curve");
        curve.expectKeys({"points", "file", "hold"});
        for (const std::string_view key : {"length", "initial_curvature"}) refuseBoth(field, "curve", key);
        for (const std::string_view key : {"position", "orientation"}) {
            if (const auto given = field.require("clamp").find(key))
                given->warn("ignored, because the curve decides it.");
        }
        bool hold = true;
        readSwitch(curve, "hold", hold);
        const auto natural = field.find("natural_curvature");
        if (hold && natural)
            natural->fail(R"(a held curve decides it. Leave it out, or give the curve "hold": false.)");

        const std::vector<Vec3> points = readPoints(curve);
        rod::Filament& filament = rod.filament;
        const rod::HeldShape shape = blaming(curve, [&] {
            return hold ? rod::holdCurve(filament, points, model.gravity)
                        : rod::HeldShape{rod::fitCurve(filament, points)};
        });
        if (const auto objection = kRodLength.objection(shape.length)) curve.fail("its length " + *objection);
        filament.length = shape.length;
        rod.initial = shape.curvatures;
        if (!hold) filament.natural = natural ? readCurvatures(*natural, filament) : rod.initial;
        if (shape.error > kPoorFit * shape.length) {
            curve.warn(fmt::format("the rod misses it by {:.2g} m. {}", shape.error,
                                   filament.planar
                                       ? "It is planar; does the curve lie in a plane, and has it enough elements?"
                                       : "Give it more elements, or the curve more points."));
        }
        if (shape.stiffnessNeeded > 1) {
            curve.warn(fmt::format(
                R"(this shape is unstable under gravity. The rod would hold it with a "young" of over {:.3g}.)",
                shape.stiffnessNeeded * filament.young));
        }
        return shape.clamp;
    }
};

}  // namespace

void readRods(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
              const FileSource& files, NameTable& bodies, Model& model) {
    RodSet rods;
    if (const auto study = root.find("rod_study")) {
        rods.study = static_cast<RodStudy>(readChoice(*study, "study", kRodStudyNames));
    }
    const std::vector<JsonField> fields = root.list("rods");
    if (fields.empty()) return;
    const NameTable holders = bodies;
    const RodReader reader{materials, holders, folder, files, model};
    for (const JsonField& field : fields) {
        const Rod& rod = rods.all.emplace_back(reader.read(field));
        if (!bodies.add(rod.name + ".tip", static_cast<BodyIndex>(model.bodies.size() + rods.all.size() - 1))) {
            field.require("name").fail(
                fmt::format("duplicate name {}: another rod has it, or a body has its tip's.", inQuotes(rod.name)));
        }
    }
    blaming(root.require("rods"), [&] { setRods(model, std::move(rods)); });
}

}  // namespace jostle::reader
