# The install component `library`: the shared library, its headers, and the package for find_package(jostle).
# Its own dependencies are private, so the package asks for none.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# In the program's archive, the libraries that it needs are in lib/jostle. Only the old kind of search path also serves
# those libraries' own needs.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  file(RELATIVE_PATH to_prefix /${CMAKE_INSTALL_LIBDIR} /)
  set_target_properties(jostle_library PROPERTIES INSTALL_RPATH "$ORIGIN/${to_prefix}lib/jostle" INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(jostle_library PRIVATE LINKER:--disable-new-dtags)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jostle)
install(TARGETS jostle_library EXPORT jostle_package
  LIBRARY COMPONENT library
  ARCHIVE COMPONENT library
  RUNTIME COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/jostle TYPE INCLUDE COMPONENT library)
install(EXPORT jostle_package NAMESPACE jostle:: FILE jostleTargets.cmake DESTINATION ${package_folder} COMPONENT library)

# The build folder is such a package too.
export(EXPORT jostle_package NAMESPACE jostle:: FILE ${PROJECT_BINARY_DIR}/jostleTargets.cmake)

include(StandardLibrary)
jostle_libstdcxx_version(libstdcxx_version)
find_library(JOSTLE_LIBSTDCXX libstdc++.so.6 PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
file(RELATIVE_PATH package_to_prefix /${package_folder} /)
configure_file(${CMAKE_CURRENT_LIST_DIR}/jostleConfig.cmake.in ${PROJECT_BINARY_DIR}/jostleConfig.cmake @ONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/StandardLibrary.cmake ${PROJECT_BINARY_DIR} COPYONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/jostleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/jostleConfig.cmake ${PROJECT_BINARY_DIR}/jostleConfigVersion.cmake
  ${PROJECT_BINARY_DIR}/StandardLibrary.cmake DESTINATION ${package_folder} COMPONENT library)
