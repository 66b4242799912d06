#include "engine/rod/chain.h"

#include <algorithm>

#include "engine/base/hot.h"

namespace jostle::rod {
namespace {

Twist twistAt(const Reach& reach, const Vec3& origin, const Twist& start, std::span<const Vec3> rates) {
    Twist twist{pointVelocity(start, reach.section.position - origin), start.angular};
    for (std::size_t knot = 0; knot < rates.size(); ++knot) {
        const Twist* by = &reach.by[3 * knot];
        const Vec3& rate = rates[knot];
        twist.linear += rate.x * by[0].linear + rate.y * by[1].linear + rate.z * by[2].linear;
        twist.angular += rate.x * by[0].angular + rate.y * by[1].angular + rate.z * by[2].angular;
    }
    return twist;
}

/// The mass beyond a section, and its first moment about the origin.
struct Beyond {
    double mass = 0;
    Vec3 moment;

    void add(double more, const Vec3& arm) {
        mass += more;
        moment += more * arm;
    }
};

/// The first moment, about a mass point, of all the rod beyond it.
Vec3 momentBeyond(const Filament& filament, const Shape& shape, int element, int point, Beyond beyond) {
    const auto gauss = gaussPointsOf(filament);
    const Arc& arc = shape.arcs[element];
    const double from = gauss[point].place * arc.length, rest = arc.length - from;
    for (const auto& [place, share] : gauss) {
        beyond.add(share * rest * filament.massPerLength(), arc.pointAt(from + place * rest).position - shape.origin);
    }
    return beyond.moment - beyond.mass * (shape.points[element * gauss.size() + point].section.position - shape.origin);
}

}  // namespace

/// A knot's local unknowns are its state and then its own three rates. A clothoid's first knot has no element.
template <int States>
class Chain::Walk {
public:
    static constexpr int kSize = States + 3, kCurvatures = kSize - 6, kFirst = States > 6 ? 1 : 0;
    using Row = std::array<Vec3, kSize>;  ///< A vector that is linear in the local unknowns.
    using Form = double[kSize][kSize];    ///< Only its lower triangle counts.

    JOSTLE_HOT static bool factor(Chain& chain, const Filament& filament, const Shape& shape, const Weights& weights) {
        const Vec3 elastic = weights.elastic * filament.elementLength() * filament.stiffness();
        const int count = filament.pointsPerElement();
        double rest[States][States]{};
        Beyond beyond;
        for (int k = filament.knots() - 1; k >= 0; --k) {
            Form form{};
            const int element = k - kFirst;
            carry(rest, element >= 0 ? &shape.ends[element] : nullptr, form);
            if (element >= 0) {
                addElastic(elastic, form);
                for (int i = 0; i < count; ++i) addPoint(filament, shape, element, i, weights, beyond, form);
                for (int i = 0; i < count && weights.gravity != Vec3{}; ++i) {
                    beyond.add(shape.masses[i], shape.points[element * count + i].section.position - shape.origin);
                }
            }
            if (!eliminate(form, filament.planar, chain.knots_[k], rest)) return false;
        }
        for (int i = 0; i < 6; ++i) std::copy_n(rest[i], 6, chain.atClamp_[i].begin());
        return true;
    }

    JOSTLE_HOT static Six gather(const Chain& chain, const Shape& shape, const Loads& loads, std::span<double> scaled) {
        const int count = static_cast<int>(shape.masses.size());
        std::array<double, kSize> load{};
        for (int k = static_cast<int>(chain.knots_.size()) - 1; k >= 0; --k) {
            const int element = k - kFirst;
            carry(load, element >= 0 ? &shape.ends[element] : nullptr);
            for (int i = 0; i < 3 && !loads.moments.empty(); ++i) load[States + i] += loads.moments[k][i];
            for (int i = element * count; element >= 0 && !loads.forces.empty() && i < (element + 1) * count; ++i) {
                const Reach& point = shape.points[i];
                const Vec3 &force = loads.forces[i], torque = loads.torques.empty() ? Vec3{} : loads.torques[i];
                const Six whole = sixOf(force, torque + cross(point.section.position - shape.origin, force));
                for (int j = 0; j < 6; ++j) load[j] += whole[j];
                for (int j = 0; j < kCurvatures; ++j) {
                    load[6 + j] += dot(point.by[j].linear, force) + dot(point.by[j].angular, torque);
                }
            }
            eliminate(chain.knots_[k], load, &scaled[3 * k]);
        }
        return {load[0], load[1], load[2], load[3], load[4], load[5]};
    }

    JOSTLE_HOT static std::array<Vec3, 6> jacobian(const Chain& chain, const Shape& shape, const Site& site,
                                                   const Vec3& point, const Mat3& axes, std::span<Vec3> out) {
        Reach reach;
        shape.arcs[site.element].reachAt(site.s, reach);
        for (Twist& twist : std::span(reach.by).first(kCurvatures)) {
            twist.linear = pointVelocity(twist, point - reach.section.position);
        }
        Row load = velocityRow(reach, point - shape.origin);
        for (Vec3& entry : load) entry = axes.transposedTimes(entry);
        for (int k = site.element + kFirst;; --k) {
            eliminate(chain.knots_[k], load, &out[3 * k]);
            if (k == 0) break;
            carry(load, k > kFirst ? &shape.ends[k - 1 - kFirst] : nullptr);
        }
        return {load[0], load[1], load[2], load[3], load[4], load[5]};
    }

    JOSTLE_HOT static void spread(const Chain& chain, const Shape& shape, std::span<const double> scaled, Rates& out) {
        const int count = static_cast<int>(shape.masses.size());
        for (int k = 0; k < static_cast<int>(chain.knots_.size()); ++k) {
            const int element = k - kFirst;
            const Twist start = out.nodes[std::max(element, 0)];
            const Vec3 before = k > 0 ? out.knots[k - 1] : Vec3{};
            const double state[9] = {start.linear.x,  start.linear.y, start.linear.z, start.angular.x, start.angular.y,
                                     start.angular.z, before.x,       before.y,       before.z};
            const Knot& knot = chain.knots_[k];
            Vec3 rate;
            for (int i = 0; i < 3; ++i) {
                double own = scaled[3 * k + i];
                for (int j = 0; j < States; ++j) own -= knot.coupling[i][j] * state[j];
                rate += own * Vec3{knot.inverse[i][0], knot.inverse[i][1], knot.inverse[i][2]};
            }
            out.knots[k] = rate;
            if (element < 0) continue;
            const std::span<const Vec3> rates(&out.knots[element], kFirst + 1);
            for (int i = element * count; i < (element + 1) * count; ++i) {
                out.points[i] = twistAt(shape.points[i], shape.origin, start, rates);
            }
            const Reach& end = shape.ends[element];
            out.nodes[element + 1] = twistAt(end, end.section.position, start, rates);
        }
    }

private:
    static Row velocityRow(const Reach& reach, const Vec3& arm) {
        Row row{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -arm.z, arm.y}, {arm.z, 0, -arm.x}, {-arm.y, arm.x, 0}}};
        for (int j = 0; j < kCurvatures; ++j) row[6 + j] = reach.by[j].linear;
        return row;
    }

    static Row spinRow(const Reach& reach) {
        Row row{{{}, {}, {}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        for (int j = 0; j < kCurvatures; ++j) row[6 + j] = reach.by[j].angular;
        return row;
    }

    static void addSquare(double weight, const Row& row, int first, Form& form) {
        for (int i = first; i < kSize; ++i) {
            const Vec3 weighed = weight * row[i];
            for (int j = first; j <= i; ++j) form[i][j] += dot(weighed, row[j]);
        }
    }

    static void addElastic(const Vec3& elastic, Form& form) {
        for (int i = 0; i < 3; ++i) {
            form[States + i][States + i] += elastic[i] / (kFirst > 0 ? 3 : 1);
            if constexpr (kFirst > 0) {
                form[6 + i][6 + i] += elastic[i] / 3;
                form[9 + i][6 + i] += elastic[i] / 6;
            }
        }
    }

    static void addPoint(const Filament& filament, const Shape& shape, int element, int index, const Weights& weights,
                         const Beyond& beyond, Form& form) {
        const Reach& point = shape.points[element * shape.masses.size() + index];
        const auto& [place, share] = gaussPointsOf(filament)[index];
        const double length = share * filament.elementLength();
        if (weights.mass > 0) {
            addSquare(weights.mass * shape.masses[index], velocityRow(point, point.section.position - shape.origin), 0,
                      form);
        }
        if (!weights.turning.empty() && weights.turning[element] > 0) {
            Row turn = spinRow(point);
            for (Vec3& entry : turn) entry = cross(entry, point.section.tangent());
            addSquare(weights.turning[element] * length, turn, 3, form);
        }
        const double twisting =
            weights.spin * shape.masses[index] + (weights.twisting.empty() ? 0 : weights.twisting[element] * length);
        if (twisting > 0) {
            std::array<double, kSize> about{};
            std::ranges::transform(spinRow(point), about.begin(),
                                   [&](const Vec3& each) { return dot(each, point.section.tangent()); });
            for (int i = 3; i < kSize; ++i) {
                const double weighed = twisting * about[i];
                for (int j = 3; j <= i; ++j) form[i][j] += weighed * about[j];
            }
        }
        if (weights.gravity == Vec3{}) return;
        // Bending here by `a` shifts the moment beyond by a x moment, and all the turning before turns that shift.
        const Vec3 moment = momentBeyond(filament, shape, element, index, beyond);
        const Row spin = spinRow(point);
        Row torque{};
        for (int j = 0; j < kCurvatures; ++j) {
            const double part = kFirst == 0 ? 1 : j < 3 ? 1 - place : place;
            torque[6 + j] = -length * part * cross(cross(point.section.axes.column[j % 3], moment), weights.gravity);
        }
        for (int i = 3; i < kSize; ++i) {
            for (int j = 3; j <= i; ++j) form[i][j] += dot(spin[i], torque[j]) + dot(spin[j], torque[i]);
        }
    }

    /// From the next knot's state to this knot's local unknowns.
    template <class T>
    static void carry(std::array<T, kSize>& load, const Reach* end) {
        for (int i = 0; i < 3; ++i) {
            load[States + i] = kFirst > 0 ? load[6 + i] : T{};
            if (kFirst > 0) load[6 + i] = T{};
        }
        for (int j = 0; end != nullptr && j < kCurvatures; ++j) {
            const auto& [v, w] = end->by[j];
            load[6 + j] +=
                v.x * load[0] + v.y * load[1] + v.z * load[2] + w.x * load[3] + w.y * load[4] + w.z * load[5];
        }
    }

    static void carry(const double (&rest)[States][States], const Reach* end, Form& form) {
        std::array<double, kSize> half[States]{};
        for (int i = 0; i < States; ++i) {
            std::copy_n(rest[i], States, half[i].begin());
            carry(half[i], end);
        }
        for (int j = 0; j < kSize; ++j) {
            if (j < 6) {
                for (int i = j; i < kSize; ++i) form[i][j] = half[j][i];
                continue;
            }
            std::array<double, kSize> column{};
            for (int i = 0; i < States; ++i) column[i] = half[i][j];
            carry(column, end);
            for (int i = j; i < kSize; ++i) form[i][j] = column[i];
        }
    }

    template <class T>
    static void eliminate(const Knot& knot, std::array<T, kSize>& load, T* scaled) {
        for (int i = 0; i < 3; ++i) {
            scaled[i] = knot.inverse[i][0] * load[States] + knot.inverse[i][1] * load[States + 1] +
                        knot.inverse[i][2] * load[States + 2];
        }
        const T x = scaled[0], y = scaled[1], z = scaled[2];
        for (int j = 0; j < States; ++j) {
            load[j] -= knot.coupling[0][j] * x + knot.coupling[1][j] * y + knot.coupling[2][j] * z;
        }
    }

    /// A rate that a planar rod lacks gets a row of zeros in the inverse of the Cholesky factor.
    static bool eliminate(const Form& form, bool planar, Knot& knot, double (&rest)[States][States]) {
        knot = {};
        for (int i = 0; i < 3; ++i) {
            if (planar && i != 1) continue;
            const double* own = &form[States + i][States];
            double pivot = own[i];
            knot.inverse[i][i] = 1;
            for (int k = 0; k < i; ++k) {
                double lower = 0;
                for (int j = 0; j <= k; ++j) lower += knot.inverse[k][j] * own[j];
                pivot -= lower * lower;
                for (int j = 0; j <= k; ++j) knot.inverse[i][j] -= lower * knot.inverse[k][j];
            }
            if (!(pivot > 0)) return false;
            const double scale = 1 / std::sqrt(pivot);
            for (int k = 0; k <= i; ++k) {
                knot.inverse[i][k] *= scale;
                for (int j = 0; j < States; ++j) knot.coupling[i][j] += knot.inverse[i][k] * form[States + k][j];
            }
        }
        const auto& [x, y, z] = knot.coupling;
        for (int i = 0; i < States; ++i) {
            for (int j = 0; j <= i; ++j)
                rest[i][j] = rest[j][i] = form[i][j] - (x[i] * x[j] + y[i] * y[j] + z[i] * z[j]);
        }
        return true;
    }
};

Twist Rates::at(const Shape& shape, const Site& site) const {
    const Arc& arc = shape.arcs[site.element];
    Reach reach;
    arc.reachAt(site.s, reach);
    return twistAt(reach, shape.origin, nodes[site.element],
                   std::span(knots).subspan(site.element, arc.clothoid ? 2 : 1));
}

bool Chain::factor(const Filament& filament, const Shape& shape, const Weights& weights) {
    clothoid_ = filament.isClothoid();
    knots_.resize(filament.knots());
    return clothoid_ ? Walk<9>::factor(*this, filament, shape, weights)
                     : Walk<6>::factor(*this, filament, shape, weights);
}

Six Chain::gather(const Shape& shape, const Loads& loads, std::span<double> scaled) const {
    return clothoid_ ? Walk<9>::gather(*this, shape, loads, scaled) : Walk<6>::gather(*this, shape, loads, scaled);
}

void Chain::spread(const Shape& shape, std::span<const double> scaled, const Twist& clamp, Rates& out) const {
    out.knots.resize(knots_.size());
    out.nodes.resize(shape.arcs.size() + 1);
    out.points.resize(shape.points.size());
    out.nodes[0] = clamp;
    clothoid_ ? Walk<9>::spread(*this, shape, scaled, out) : Walk<6>::spread(*this, shape, scaled, out);
}

std::array<Vec3, 6> Chain::jacobian(const Shape& shape, const Site& site, const Vec3& point, const Mat3& axes,
                                    std::span<Vec3> out) const {
    return clothoid_ ? Walk<9>::jacobian(*this, shape, site, point, axes, out)
                     : Walk<6>::jacobian(*this, shape, site, point, axes, out);
}

}  // namespace jostle::rod
