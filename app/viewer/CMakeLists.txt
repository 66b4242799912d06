include(Embed)

find_package(fmt REQUIRED)
find_package(glfw3 3.4 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

add_library(jostle_viewer STATIC
  frame_clock.cpp
  physics/commands.cpp
  physics/history.cpp
  physics/kept_changes.cpp
  physics/pacer.cpp
  physics/physics_thread.cpp
  physics/record.cpp
  physics/robot_facts.cpp
  physics/sandbox.cpp
  physics/snapshot.cpp
  physics/world.cpp
  probe.cpp
  ui/arm_controls.cpp
  ui/checks_panel.cpp
  ui/crowd_panel.cpp
  ui/drive_controls.cpp
  ui/file_dialog.cpp
  ui/folders.cpp
  ui/format.cpp
  ui/hud.cpp
  ui/inspector.cpp
  ui/interface.cpp
  ui/joint_panel.cpp
  ui/keys.cpp
  ui/layout.cpp
  ui/message.cpp
  ui/plot_parts.cpp
  ui/plots.cpp
  ui/projectiles.cpp
  ui/robot_joints.cpp
  ui/robot_panel.cpp
  ui/scene_browser.cpp
  ui/setting.cpp
  ui/sidebar.cpp
  ui/slider.cpp
  ui/sphere_panel.cpp
  ui/table.cpp
  ui/theme.cpp
  ui/toolbar.cpp
  ui/torque_plot.cpp
  ui/viewport.cpp
  ui/viewport_camera.cpp
  ui/viewport_mouse.cpp
  ui/wheel_controls.cpp
  ui/widgets.cpp
  viewer.cpp
  window.cpp)
target_link_libraries(jostle_viewer
  PUBLIC jostle_engine jostle_gpu jostle_render imgui::imgui Threads::Threads
  PRIVATE fmt::fmt glfw implot::implot nlohmann_json::nlohmann_json TBB::tbb)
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
