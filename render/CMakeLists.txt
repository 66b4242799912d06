include(Embed)

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)

add_library(jostle_render STATIC
  batch_meshes.cpp
  batches.cpp
  body_overlay.cpp
  camera.cpp
  chain_overlay.cpp
  contact_overlay.cpp
  crowd_colors.cpp
  facets.cpp
  figure.cpp
  figure_mesh.cpp
  gait.cpp
  ghost.cpp
  gl.cpp
  heat.cpp
  impostor.cpp
  impostor_passes.cpp
  ink.cpp
  joint_overlay.cpp
  meshes.cpp
  offscreen.cpp
  outfit.cpp
  overlay.cpp
  palette.cpp
  paving.cpp
  pen.cpp
  picking.cpp
  picture.cpp
  programs.cpp
  renderer.cpp
  roles.cpp
  roster.cpp
  scenery.cpp
  shadow_map.cpp
  sight.cpp
  sorter.cpp
  sorter_crowd.cpp
  sorter_impostors.cpp
  sorter_rods.cpp
  sphere_overlay.cpp
  sunlight.cpp
  target_overlay.cpp
  trail.cpp
  tubes.cpp
  visuals.cpp
  wakes.cpp)
target_link_libraries(jostle_render PUBLIC jostle_physics PkgConfig::epoxy glm::glm PRIVATE jostle_engine fmt::fmt PNG::PNG)
jostle_precompile(text jostle_render)
target_compile_definitions(jostle_render PRIVATE EGL_NO_X11)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
jostle_embed(jostle_render FUNCTION jostle::render::shaderSource FILES ${shaders})
