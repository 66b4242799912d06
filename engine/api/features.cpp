#include <jostle/types.h>

#include <array>
#include <string_view>
#include <utility>

const char* jostleVersion() { return JOSTLE_VERSION; }

int jostleHasFeature(const char* name) {
    constexpr std::array<std::pair<std::string_view, int>, 5> kFeatures{{{"threads", JOSTLE_HAS_THREADS},
                                                                         {"hulls", JOSTLE_HAS_HULLS},
                                                                         {"files", JOSTLE_HAS_FILES},
                                                                         {"importers", JOSTLE_HAS_IMPORTERS},
                                                                         {"mjcf", JOSTLE_HAS_MJCF}}};
    for (const auto& [feature, built] : kFeatures) {
        if (name != nullptr && feature == name) return built;
    }
    return 0;
}
