jostle_test(render_tests
  SOURCES
    camera_test.cpp
    facets_test.cpp
    figure_test.cpp
    gait_test.cpp
    joint_overlay_test.cpp
    overlay_physics_test.cpp
    overlay_test.cpp
    palette_test.cpp
    picking_test.cpp
    renderer_test.cpp
    robot_test.cpp
    rod_test.cpp
    shortcuts_test.cpp
    sight_test.cpp
    target_overlay_test.cpp
  LIBRARIES jostle_engine jostle_render)
