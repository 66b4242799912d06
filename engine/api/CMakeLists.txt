# jostle::engine: the public interface in include/jostle, with the engine hidden behind it.
set(sources
  features.cpp
  host_problem.cpp
  plugin.cpp
  threads.cpp
  translation.cpp
  world.cpp
  world_bodies.cpp
  world_joints.cpp)
if(JOSTLE_SHARED)
  add_library(jostle_library SHARED ${sources})
  target_compile_definitions(jostle_library PRIVATE JOSTLE_EXPORTS INTERFACE JOSTLE_IMPORTS)
  if(NOT WIN32 AND NOT APPLE)
    target_link_options(jostle_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_target_properties(jostle_library PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
else()
  add_library(jostle_library STATIC ${sources})
endif()
add_library(jostle::engine ALIAS jostle_library)

# Programs in C++ compile against any later release, but their structs may grow. So each minor release has its name.
set_target_properties(jostle_library PROPERTIES
  OUTPUT_NAME jostle EXPORT_NAME engine
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  CXX_VISIBILITY_PRESET hidden)
target_include_directories(jostle_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# A project in C alone has no C++ compiler to ask.
target_compile_features(jostle_library INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)

target_compile_definitions(jostle_library PRIVATE JOSTLE_QUALIFIED_NAMES JOSTLE_VERSION="${PROJECT_VERSION}")
foreach(feature THREADS HULLS FILES IMPORTERS MJCF)
  target_compile_definitions(jostle_library PRIVATE JOSTLE_HAS_${feature}=$<BOOL:${JOSTLE_HAS_${feature}}>)
endforeach()

if(JOSTLE_HAS_FILES)
  target_sources(jostle_library PRIVATE recorder.cpp)
  target_link_libraries(jostle_library PRIVATE jostle_engine)
else()
  target_sources(jostle_library PRIVATE recorder_absent.cpp)
  target_link_libraries(jostle_library PRIVATE jostle_physics)
endif()
if(JOSTLE_HAS_THREADS)
  target_link_libraries(jostle_library PRIVATE TBB::tbb)
endif()

if(JOSTLE_SHARED)
  include(InstallLibrary)
endif()
