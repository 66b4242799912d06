target_sources(jostle_engine PRIVATE
  asset_store.cpp
  chunks.cpp
  field.cpp
  frame_fields.cpp
  input_fields.cpp
  model_fields.cpp
  recording.cpp
  recording_writer.cpp
  rod_fields.cpp
  runnable.cpp
  shape_fields.cpp
  soundness.cpp
  table.cpp
  track.cpp
  verify.cpp)
target_link_libraries(jostle_engine PRIVATE ZLIB::ZLIB
  $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)

# A build is named after all that can change a result: these sources, and the compiler.
file(GLOB_RECURSE deciding CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/engine/*.cpp ${PROJECT_SOURCE_DIR}/engine/*.h
  ${PROJECT_SOURCE_DIR}/gpu/*.cpp ${PROJECT_SOURCE_DIR}/gpu/*.cu ${PROJECT_SOURCE_DIR}/gpu/*.h ${PROJECT_SOURCE_DIR}/cmake/Options.cmake)
set(build_name ${CMAKE_CURRENT_BINARY_DIR}/build_name.cpp)
add_custom_command(
  OUTPUT ${build_name}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${build_name} "-DSOURCES=${deciding}" -DRELEASE=${PROJECT_VERSION}
          "-DTOOLS=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${CMAKE_SYSTEM_PROCESSOR}"
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildName.cmake
  DEPENDS ${deciding} ${PROJECT_SOURCE_DIR}/cmake/BuildName.cmake
  COMMENT "Naming the build"
  VERBATIM)
add_library(jostle_build_name OBJECT ${build_name})
target_sources(jostle_engine PRIVATE $<TARGET_OBJECTS:jostle_build_name>)
