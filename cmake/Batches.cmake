# Compiles each target's files in batches. Most of a file's time goes into templates that its neighbours need too, so a
# build from nothing takes half as long. The batches are chosen while configuring, so configure again if an edit
# makes two files' private names clash.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(jostle_batch_target target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  set(files)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
    get_source_file_property(apart ${source} TARGET_DIRECTORY ${target} SKIP_UNITY_BUILD_INCLUSION)
    if(NOT generated AND NOT apart)
      list(APPEND files ${source})
    endif()
  endforeach()
  list(LENGTH files count)
  if(count LESS 2)
    return()
  endif()
  execute_process(COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/choose_batches.py ${files}
    OUTPUT_VARIABLE batches COMMAND_ERROR_IS_FATAL ANY OUTPUT_STRIP_TRAILING_WHITESPACE)
  foreach(file batch IN ZIP_LISTS files batches)
    set_source_files_properties(${file} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP batch${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included file for a header, in which a class should not use an unnamed namespace.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

function(jostle_batch_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(target IN LISTS targets)
    jostle_batch_target(${target})
  endforeach()
  foreach(child IN LISTS children)
    jostle_batch_folder(${child})
  endforeach()
endfunction()

jostle_batch_folder(${PROJECT_SOURCE_DIR})
