#include "app/viewer/contact_csv.h"

#include <fmt/format.h>

#include <iterator>

#include "engine/io/csv_cell.h"

namespace jostle::app {
namespace {

/// By ContactState.
constexpr std::array<std::string_view, 4> kStates{"open", "stick", "slip", "unconverged"};

template <class T>
std::string cellsOf(const Vector3<T>& vector) {
    return fmt::format("{},{},{}", vector.x, vector.y, vector.z);
}

}  // namespace

std::string contactsAsCsv(const Snapshot& snapshot) {
    std::string text =
        "branch,step,time,body_a,body_b,point,state,x,y,z,nx,ny,nz,t1x,t1y,t1z,t2x,t2y,t2z,gap,fx,fy,fz,fn,ft1,ft2,"
        "friction,friction_used,slip_x,slip_y,slip_z,predicted_x,predicted_y,predicted_z,residual,age,cluster,island\n";
    for (std::size_t branch = 0; branch < snapshot.worlds.size(); ++branch) {
        const WorldSnapshot& world = snapshot.worlds[branch];
        for (const ContactRecord& c : world.contacts) {
            const Vec3 local{dot(c.force, c.normal), dot(c.force, c.tangent1), dot(c.force, c.tangent2)};
            const double limit = c.friction * local.x;
            fmt::format_to(
                std::back_inserter(text), "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n",
                branch == 0 ? 'A' : 'B', world.step, world.time, textCell(world.model->info[c.a].name),
                textCell(world.model->info[c.b].name), c.point, kStates[static_cast<int>(c.state)], cellsOf(c.position),
                cellsOf(c.normal), cellsOf(c.tangent1), cellsOf(c.tangent2), c.gap, cellsOf(c.force), cellsOf(local),
                c.friction, limit > 0 ? fmt::to_string(std::hypot(local.y, local.z) / limit) : "", cellsOf(c.slip),
                cellsOf(c.predicted), c.residual, c.age, c.cluster, world.solve.islandAt(c.a, c.b));
        }
    }
    return text;
}

}  // namespace jostle::app
