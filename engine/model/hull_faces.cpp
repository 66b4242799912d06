#include "engine/model/hull_faces.h"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>

namespace jostle {
namespace {

/// One run of Qhull, whose messages go nowhere.
class QhullRun {
public:
    QhullRun(std::span<const Vec3> points, double tolerance) : log_(openLog()) {
        if (log_ == nullptr) throw std::bad_alloc();
        for (const Vec3& p : points) coordinates_.insert(coordinates_.end(), {p.x, p.y, p.z});
        // Q12 accepts the wide facets that nearly repeated points cause. With no decimal point, any locale reads it.
        std::string options = "qhull Pp Q12";
        if (tolerance > 0) options += " C-" + std::to_string(std::llround(tolerance * 1e15)) + "e-15";
        qh_zero(&qh_, log_);
        status_ = qh_new_qhull(&qh_, 3, static_cast<int>(points.size()), coordinates_.data(), False, options.data(),
                               nullptr, log_);
    }
    QhullRun(const QhullRun&) = delete;
    QhullRun& operator=(const QhullRun&) = delete;

    ~QhullRun() {
        int blocks = 0, bytes = 0;
        qh_freeqhull(&qh_, False);
        qh_memfreeshort(&qh_, &blocks, &bytes);
        std::fclose(log_);
        std::free(logText_);
    }

    std::vector<std::vector<int>> faces() {
        std::vector<std::vector<int>> out;
        if (status_ != qh_ERRnone) return out;
        for (facetT* facet = qh_.facet_list; facet != nullptr && facet->next != nullptr; facet = facet->next) {
            if (out.emplace_back(cornersOf(*facet)).empty()) return {};
        }
        return out;
    }

private:
    std::FILE* openLog() {
#ifdef _WIN32
        return std::fopen("NUL", "w");
#else
        return open_memstream(&logText_, &logSize_);
#endif
    }

    /// Empty if the facet's edges are not one loop. Qhull's own function for this would end the program then.
    std::vector<int> cornersOf(facetT& facet) {
        const auto pointOf = [&](const setT* vertices, int i) {
            return qh_pointid(&qh_, static_cast<const vertexT*>(SETelem_(vertices, i))->point);
        };
        if (facet.simplicial) {
            const int first = facet.toporient ? 1 : 0;
            return {pointOf(facet.vertices, first), pointOf(facet.vertices, 1 - first), pointOf(facet.vertices, 2)};
        }
        std::vector<std::pair<int, int>> edges;
        for (int i = 0, count = qh_setsize(&qh_, facet.ridges); i < count; ++i) {
            const auto* ridge = static_cast<const ridgeT*>(SETelem_(facet.ridges, i));
            const int first = ridge->top == &facet ? 1 : 0;
            edges.emplace_back(pointOf(ridge->vertices, first), pointOf(ridge->vertices, 1 - first));
        }
        std::ranges::sort(edges);
        std::vector<int> loop;
        for (auto edge = edges.begin(); loop.size() < edges.size();) {
            loop.push_back(edge->first);
            const int next = edge->second;
            edge = std::ranges::lower_bound(edges, std::pair(next, 0));
            if (edge == edges.end() || edge->first != next) return {};
            if ((edge == edges.begin()) != (loop.size() == edges.size())) return {};
        }
        return loop;
    }

    char* logText_ = nullptr;
    std::size_t logSize_ = 0;
    std::FILE* log_;
    std::vector<coordT> coordinates_;
    qhT qh_{};
    int status_ = 0;
};

}  // namespace

std::vector<std::vector<int>> findHullFaces(std::span<const Vec3> points, double tolerance) {
    return QhullRun(points, tolerance).faces();
}

}  // namespace jostle
