# Run by the installation. Copies the shared libraries of the program BUILT that are not the system's into lib/jostle,
# and gives its INSTALLED copy the SEARCH_PATH alone, without what the toolchain has added.
cmake_policy(VERSION 3.25)
execute_process(COMMAND ldd ${BUILT} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
if(listing MATCHES "([^\t\n]+) => not found")
  message(FATAL_ERROR "${BUILT} needs ${CMAKE_MATCH_1}, which is not there.")
endif()
string(REGEX MATCHALL "=> /[^\n]+ \\(0x" libraries "${listing}")
list(TRANSFORM libraries REPLACE "^=> (.+) \\(0x$" "\\1")
list(FILTER libraries EXCLUDE REGEX "^(/usr)?/lib(64)?/")

# Two of them load another as they start, which ldd cannot know.
set(opened ${libraries})
list(FILTER opened INCLUDE REGEX "/(libSDL2-2.0.so.0|libtbb.so.12)$")
list(TRANSFORM opened REPLACE "libSDL2-2.0.so.0$" "libSDL3.so.0")
list(TRANSFORM opened REPLACE "libtbb.so.12$" "libtbbmalloc.so.2")

foreach(library IN LISTS libraries opened)
  if(NOT EXISTS ${library})
    continue()
  endif()
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  set(folder ${CMAKE_INSTALL_PREFIX}/lib/jostle)
  if(name MATCHES "^lib(GL|EGL|OpenGL|X|xcb|vulkan)")
    string(APPEND folder /fallback)
  endif()
  file(INSTALL ${file} DESTINATION ${folder} RENAME ${name})
endforeach()

cmake_path(ABSOLUTE_PATH INSTALLED BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
file(RPATH_SET FILE $ENV{DESTDIR}${INSTALLED} NEW_RPATH ${SEARCH_PATH})
