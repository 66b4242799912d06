#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"
#include "engine/io/robot/mjcf/parts.h"
#include "engine/io/robot/visual_mesh.h"

namespace jostle::robot {
namespace {

/// MuJoCo draws the geoms of the groups below this.
constexpr int kShownGroups = 3;

/// An ellipsoid's mesh has this many bands from pole to pole, and twice as many round.
constexpr int kBands = 20;

MeshData ellipsoidMesh(const Vec3& radii) {
    MeshData mesh;
    const auto vertex = [](int band, int step) { return band * 2 * kBands + step % (2 * kBands); };
    for (int band = 0; band <= kBands; ++band) {
        const double across = band % kBands == 0 ? 0 : std::sin(kPi * band / kBands),
                     z = -std::cos(kPi * band / kBands);
        for (int step = 0; step < 2 * kBands; ++step) {
            const double angle = kPi * step / kBands;
            mesh.vertices.push_back(scaled(radii, {across * std::cos(angle), across * std::sin(angle), z}));
            if (band == kBands) continue;
            mesh.triangles.push_back({vertex(band, step), vertex(band, step + 1), vertex(band + 1, step + 1)});
            mesh.triangles.push_back({vertex(band, step), vertex(band + 1, step + 1), vertex(band + 1, step)});
        }
    }
    return mesh;
}

MeshData meshOf(const mjModel& m, int geom) {
    if (m.geom_type[geom] == mjGEOM_ELLIPSOID) return ellipsoidMesh(vectorAt(m.geom_size, geom));
    const int id = m.geom_dataid[geom];
    MeshData mesh;
    for (int i = m.mesh_vertadr[id]; i < m.mesh_vertadr[id] + m.mesh_vertnum[id]; ++i) {
        mesh.vertices.push_back({m.mesh_vert[3 * i], m.mesh_vert[3 * i + 1], m.mesh_vert[3 * i + 2]});
    }
    for (int i = m.mesh_faceadr[id]; i < m.mesh_faceadr[id] + m.mesh_facenum[id]; ++i) {
        mesh.triangles.push_back({m.mesh_face[3 * i], m.mesh_face[3 * i + 1], m.mesh_face[3 * i + 2]});
    }
    return mesh;
}

Shape heightFieldOf(const mjModel& m, int id) {
    const Vec3 size = vectorAt(&m.hfield_size[4 * id]);
    const float* first = &m.hfield_data[m.hfield_adr[id]];
    std::vector<double> heights(first, first + m.hfield_nrow[id] * m.hfield_ncol[id]);
    for (double& height : heights) height *= size.z;
    return Shape::heightFieldOf(std::move(heights), m.hfield_ncol[id], 2 * size.x, 2 * size.y);
}

/// Nothing for a geom that is made of triangles.
std::optional<Shape> primitiveOf(const mjModel& m, int geom) {
    const Vec3 size = vectorAt(m.geom_size, geom);
    switch (m.geom_type[geom]) {
        case mjGEOM_PLANE: return Shape::plane();
        case mjGEOM_HFIELD: return heightFieldOf(m, m.geom_dataid[geom]);
        case mjGEOM_SPHERE: return Shape::sphere(size.x);
        case mjGEOM_CAPSULE: return Shape::capsule(size.x, 2 * size.y);
        case mjGEOM_CYLINDER: return Shape::cylinder(size.x, 2 * size.y);
        case mjGEOM_BOX: return Shape::box(2.0 * size);
        default: return std::nullopt;
    }
}

Finish finishOf(const mjModel& m, int geom) {
    const auto [sliding, spinning, rolling] = vectorAt(m.geom_friction, geom);
    const int dimensions = m.geom_condim[geom];
    return {{"", sliding, 0, dimensions >= 6 ? rolling : 0, dimensions >= 4 ? spinning : 0},
            m.geom_priority[geom],
            dimensions == 1};
}

/// A geom's own colour counts where it is not MuJoCo's default, then its material's, and then its texture's. Nothing if
/// it is wholly transparent.
std::optional<Vec3f> colorOf(const mjModel& m, int geom) {
    const float* rgba = &m.geom_rgba[4 * geom];
    const int material = m.geom_matid[geom];
    if (material >= 0 && rgba[0] == 0.5F && rgba[1] == 0.5F && rgba[2] == 0.5F && rgba[3] == 1)
        rgba = &m.mat_rgba[4 * material];
    if (rgba[3] <= 0) return std::nullopt;
    const bool isWhite = std::min({rgba[0], rgba[1], rgba[2]}) >= 1;
    const int texture = material >= 0 && isWhite ? m.mat_texid[mjNTEXROLE * material + mjTEXROLE_RGB] : -1;
    const auto channel = [&](int i) {
        return texture < 0 ? std::clamp(rgba[i], 0.0F, 1.0F)
                           : static_cast<float>(m.tex_data[m.tex_adr[texture] + i]) / 255;
    };
    return Vec3f{channel(0), channel(1), channel(2)};
}

class GeomReader {
public:
    explicit GeomReader(const MjcfReading& reading)
        : reading_(reading), m_(reading.model), out_(reading.out), linkOfGeom_(m_.ngeom, -1) {
        for (int i = 0; i < m_.npair; ++i) inPairs_.insert({m_.pair_geom1[i], m_.pair_geom2[i]});
    }

    void read() {
        for (const bool planes : {false, true}) {
            for (int geom = 0; geom < m_.ngeom; ++geom) {
                if ((m_.geom_type[geom] == mjGEOM_PLANE) == planes) readGeom(geom);
            }
        }
        for (int i = 0; i < m_.npair && reading_.enablesConstraint(mjDSBL_CONTACT); ++i) {
            out_.paired.insert(std::minmax(linkOfGeom_[m_.pair_geom1[i]], linkOfGeom_[m_.pair_geom2[i]]));
        }
        for (int i = 0; i < m_.nexclude; ++i) {
            const auto signature = static_cast<unsigned>(m_.exclude_signature[i]);
            for (const int a : linksOf(signature >> 16U)) {
                for (const int b : linksOf(signature & 0xFFFFU)) out_.excluded.insert(std::minmax(a, b));
            }
        }
    }

private:
    [[nodiscard]] std::span<const int> linksOf(unsigned body) const {
        if (body > 0) return {&reading_.linkOfBody[body], 1};
        return std::span(linkOfGeom_).first(m_.body_geomnum[0]);
    }

    Link& linkFor(int geom) {
        linkOfGeom_[geom] = reading_.linkOfBody[m_.geom_bodyid[geom]];
        if (linkOfGeom_[geom] >= 0) return out_.links[linkOfGeom_[geom]];
        std::string name = reading_.file.nameOf(mjOBJ_GEOM, geom);
        while (std::ranges::count(out_.links, name, &Link::name) > 0) name += '_';
        linkOfGeom_[geom] = static_cast<int>(out_.links.size());
        return out_.links.emplace_back(name, reading_.file.placeOf(mjOBJ_GEOM, geom), -1,
                                       poseAt(m_.geom_pos, m_.geom_quat, geom), Link::Mount::Scenery);
    }

    /// Geoms share what they make of a mesh, or of an ellipsoid of one size.
    [[nodiscard]] std::array<double, 4> keyOf(int geom) const {
        const auto [x, y, z] = vectorAt(m_.geom_size, geom);
        return {m_.geom_type[geom] == mjGEOM_ELLIPSOID ? -1.0 : m_.geom_dataid[geom], x, y, z};
    }

    Shape hullOf(int geom) {
        if (m_.geom_type[geom] != mjGEOM_MESH) {
            out_.notes.repaired(reading_.file.placeOf(mjOBJ_GEOM, geom),
                                "an ellipsoid or an SDF collides as the hull of its mesh",
                                inQuotes(reading_.file.nameOf(mjOBJ_GEOM, geom)));
        }
        auto known = hulls_.find(keyOf(geom));
        if (known == hulls_.end()) known = hulls_.emplace(keyOf(geom), thickHullOf(meshOf(m_, geom).vertices)).first;
        return known->second;
    }

    std::shared_ptr<const VisualMesh> visualMeshOf(int geom) {
        std::shared_ptr<VisualMesh>& mesh = meshes_[keyOf(geom)];
        if (!mesh) appendVisualMesh(meshOf(m_, geom), {}, *(mesh = std::make_shared<VisualMesh>()));
        return mesh;
    }

    void readGeom(int geom) try {
        const std::optional<Shape> primitive = primitiveOf(m_, geom);
        const auto type = static_cast<std::uint32_t>(m_.geom_contype[geom]),
                   affinity = static_cast<std::uint32_t>(m_.geom_conaffinity[geom]);
        const std::optional<Vec3f> color = colorOf(m_, geom);
        const bool collides =
            ((type | affinity) != 0 || inPairs_.contains(geom)) && reading_.enablesConstraint(mjDSBL_CONTACT);
        const bool shows = m_.geom_group[geom] < kShownGroups && color && (!primitive || primitive->isSolid());
        if (!collides && !shows) return;

        Link& link = linkFor(geom);
        const Pose pose = link.mount == Link::Mount::Scenery ? Pose{} : poseAt(m_.geom_pos, m_.geom_quat, geom);
        if (shows) {
            link.visuals.push_back(
                {0, pose, primitive ? nullptr : visualMeshOf(geom), primitive.value_or(Shape{}), color});
        }
        if (!collides) return;
        if (!link.collisions.empty() && (link.collisions[0].type != type || link.collisions[0].affinity != affinity)) {
            out_.notes.repaired(link.place,
                                "a body's geoms differ in contype or conaffinity, and all touch what any of them does",
                                inQuotes(link.name));
        }
        link.collisions.push_back(
            {primitive ? *primitive : hullOf(geom), pose, finishOf(m_, geom), {}, type, affinity});
    } catch (const std::invalid_argument& refusal) {
        refuse(reading_.file.placeOf(mjOBJ_GEOM, geom), fmt::format("{}.", refusal.what()));
    }

    const MjcfReading& reading_;
    const mjModel& m_;
    Description& out_;
    std::vector<int> linkOfGeom_;  ///< -1 for one that neither collides nor shows.
    std::set<int> inPairs_;
    std::map<std::array<double, 4>, Shape> hulls_;
    std::map<std::array<double, 4>, std::shared_ptr<VisualMesh>> meshes_;
};

}  // namespace

void readGeoms(const MjcfReading& reading) { GeomReader(reading).read(); }

}  // namespace jostle::robot
