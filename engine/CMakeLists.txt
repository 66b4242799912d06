# The core, which needs nothing but a compiler.
add_library(jostle_physics STATIC
  base/large_array.cpp
  collision/bounds_tree.cpp
  collision/broad_phase.cpp
  collision/contact_finder.cpp
  collision/convex_pair.cpp
  collision/forecast.cpp
  collision/foreseen_contacts.cpp
  collision/ground_seams.cpp
  collision/growing_room.cpp
  collision/hold_back.cpp
  collision/lasting_points.cpp
  collision/overlap_finder.cpp
  collision/pair_contacts.cpp
  collision/piece.cpp
  collision/prospect.cpp
  collision/reduction.cpp
  collision/seams.cpp
  collision/shape_distance.cpp
  collision/sides.cpp
  collision/sweep.cpp
  collision/touches.cpp
  collision/track.cpp
  collision/travellers.cpp
  contact_records.cpp
  control/body_edits.cpp
  control/edits.cpp
  control/grab.cpp
  control/paths.cpp
  control/resistance.cpp
  control/sleep_watch.cpp
  control/waking.cpp
  device_link.cpp
  learn/bounces.cpp
  learn/online_prior.cpp
  model/composite.cpp
  model/convex_hull.cpp
  model/joint_reading.cpp
  model/mass_properties.cpp
  model/model.cpp
  model/model_bodies.cpp
  model/model_joints.cpp
  model/params.cpp
  model/principal_axes.cpp
  model/piece_tree.cpp
  model/pile.cpp
  model/revision.cpp
  model/sphere_on_sphere.cpp
  query/ray.cpp
  query/world_query.cpp
  simulation.cpp
  solver/block_contacts.cpp
  solver/block_scale.cpp
  solver/convergence_log.cpp
  solver/effort.cpp
  solver/exact_island.cpp
  solver/group_solver.cpp
  solver/impacts.cpp
  solver/integration.cpp
  solver/islands.cpp
  solver/joints/articulation.cpp
  solver/joints/drive_rows.cpp
  solver/joints/friction_rows.cpp
  solver/joints/joint_rows.cpp
  solver/joints/mechanisms.cpp
  solver/joints/rigid_link.cpp
  solver/kernels.cpp
  solver/layout.cpp
  solver/new_contacts.cpp
  solver/newton/factor_pattern.cpp
  solver/newton/factorisation.cpp
  solver/newton/interior_point.cpp
  solver/newton/island_system.cpp
  solver/newton/minimum_degree.cpp
  solver/newton/steadying.cpp
  solver/newton_stage.cpp
  solver/packed_group.cpp
  solver/prior_stage.cpp
  solver/slip.cpp
  solver/solver.cpp
  solver/strike.cpp
  solver/sweep/cpu_device.cpp
  solver/trees/on_coordinates.cpp
  solver/trees/tree_block.cpp
  solver/trees/tree_contacts.cpp
  solver/trees/tree_loads.cpp
  solver/trees/tree_terms.cpp
  step.cpp
  tree/forest.cpp
  tree/robot_dynamics.cpp
  tree/tree_dynamics.cpp)
find_package(Threads REQUIRED)
target_link_libraries(jostle_physics PUBLIC jostle_options PRIVATE Threads::Threads)

if(JOSTLE_HAS_THREADS)
  target_sources(jostle_physics PRIVATE base/parallel.cpp)
  target_link_libraries(jostle_physics PRIVATE TBB::tbb)
else()
  target_sources(jostle_physics PRIVATE base/parallel_absent.cpp)
endif()

if(NOT JOSTLE_HAS_HULLS)
  target_sources(jostle_physics PRIVATE model/hull_faces_absent.cpp)
else()
  target_sources(jostle_physics PRIVATE model/hull_faces.cpp)
  target_link_libraries(jostle_physics PRIVATE $<IF:$<TARGET_EXISTS:Qhull::qhull_r>,Qhull::qhull_r,Qhull::qhullstatic_r>)
endif()

# gpu/check has its own in their place, which the linker takes only if each is an object by itself.
set_source_files_properties(base/parallel.cpp model/hull_faces.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The hot loops, once for each instruction set; kernels.cpp chooses among them at run time.
function(jostle_kernels table)
  add_library(jostle_${table} OBJECT solver/kernels_for_target.cpp)
  target_link_libraries(jostle_${table} PRIVATE jostle_options)
  target_compile_definitions(jostle_${table} PRIVATE JOSTLE_KERNELS=k${table}Kernels)
  target_compile_options(jostle_${table} PRIVATE -O3 ${ARGN})
  target_sources(jostle_physics PRIVATE $<TARGET_OBJECTS:jostle_${table}>)
endfunction()

jostle_kernels(Scalar -DJOSTLE_SCALAR)
jostle_kernels(Narrow)
# As in kernels.cpp.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT WIN32)
  jostle_kernels(Avx2 -mavx2)
  jostle_kernels(Avx512 -mavx512f -mavx512cd -mavx512dq -mavx512vl)
endif()

add_subdirectory(arm)
add_subdirectory(crowd)
add_subdirectory(exact)
add_subdirectory(rod)

# jostle_engine adds files to the core, and all that watches a run.
if(JOSTLE_HAS_FILES)
  add_subdirectory(io)
  add_subdirectory(diagnosis)
  add_subdirectory(metrics)
  add_subdirectory(recording)
  target_sources(jostle_engine PRIVATE learn/model_file.cpp learn/presets.cpp)
endif()

# What only the program needs of the engine.
if(JOSTLE_PROGRAM)
  find_package(Eigen3 REQUIRED NO_MODULE)
  add_subdirectory(impact)
  add_subdirectory(learn)
  add_subdirectory(io/fclib)
  add_library(jostle_mobility STATIC model/mobility.cpp)
  target_link_libraries(jostle_mobility PUBLIC jostle_physics PRIVATE Eigen3::Eigen)
  target_link_libraries(jostle_engine PUBLIC jostle_mobility)
endif()

add_subdirectory(api)
