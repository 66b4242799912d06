include(Embed)

find_package(fmt REQUIRED)
find_package(glfw3 3.4 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp physics/*.cpp ui/*.cpp)
add_library(jostle_viewer STATIC ${sources})
target_link_libraries(jostle_viewer
  PUBLIC jostle_engine jostle_gpu jostle_render imgui::imgui Threads::Threads
  PRIVATE jostle_fclib fmt::fmt glfw implot::implot nlohmann_json::nlohmann_json PNG::PNG TBB::tbb)
jostle_precompile(text jostle_viewer)
target_compile_definitions(jostle_viewer PRIVATE GLFW_INCLUDE_NONE)

# Sets the cache variable to the first of the font files that the environment, or else the system, has.
function(jostle_find_font variable)
  set(system_folders /usr/share/fonts /usr/local/share/fonts $ENV{HOME}/.local/share/fonts)
  find_file(${variable} NAMES ${ARGN}
    HINTS $ENV{CONDA_PREFIX} ${CMAKE_PREFIX_PATH} PATHS ${system_folders}
    PATH_SUFFIXES fonts truetype/ubuntu truetype/dejavu ubuntu dejavu dejavu-sans-fonts TTF
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED
    DOC "A TrueType font to embed in the viewer")
endfunction()
jostle_find_font(JOSTLE_FONT_REGULAR Ubuntu-R.ttf DejaVuSans.ttf)
jostle_find_font(JOSTLE_FONT_MEDIUM Ubuntu-M.ttf DejaVuSans-Bold.ttf DejaVuSans.ttf)
jostle_find_font(JOSTLE_FONT_FALLBACK DejaVuSans.ttf Ubuntu-R.ttf)
jostle_embed(jostle_viewer FUNCTION jostle::app::fontFile
  FILES ${JOSTLE_FONT_REGULAR} ${JOSTLE_FONT_MEDIUM} ${JOSTLE_FONT_FALLBACK}
  NAMES regular medium fallback)
jostle_embed(jostle_viewer FUNCTION jostle::app::iconFile FILES ${PROJECT_SOURCE_DIR}/packaging/jostle.png)
