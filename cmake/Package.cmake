# Installs the program as the component "program", and packs that into an archive that runs from any folder.
# Shaders, fonts and the built-in scenes are inside the program.
include(GNUInstallDirs)
option(JOSTLE_BUNDLE_LIBRARIES "Install the shared libraries that are not the system's with the program" ON)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS jostle RUNTIME COMPONENT program)
install(FILES ${PROJECT_SOURCE_DIR}/assets/scene.schema.json DESTINATION ${data}/jostle COMPONENT program)
# Laid out as in the checkout, so that the manual's links hold.
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/assets ${packaging} TYPE DOC COMPONENT program
  REGEX "/(report|__pycache__|packaging/jostle[^/]*|[^/]*\\.py)$" EXCLUDE)
if(JOSTLE_VIEWER)
  install(FILES ${packaging}/jostle.desktop DESTINATION ${data}/applications COMPONENT program)
  install(FILES ${packaging}/jostle.svg DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT program)
  install(FILES ${packaging}/jostle.png DESTINATION ${data}/icons/hicolor/128x128/apps COMPONENT program)
  install(FILES ${packaging}/jostle-mime.xml DESTINATION ${data}/mime/packages RENAME jostle.xml COMPONENT program)
endif()

if(JOSTLE_BUNDLE_LIBRARIES AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  # OpenGL and X11 must be the system's, to suit its drivers. The copies only let the program start where it has none.
  file(RELATIVE_PATH to_prefix /${CMAKE_INSTALL_BINDIR} /)
  set(bundle "$ORIGIN/${to_prefix}lib/jostle")
  set(search_path ${bundle}:/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu:/usr/lib64:${bundle}/fallback)
  set_target_properties(jostle PROPERTIES INSTALL_RPATH ${search_path})
  # Only the old kind of search path also serves the libraries' own needs.
  target_link_options(jostle PRIVATE LINKER:--disable-new-dtags)
  install(CODE "
    set(BUILT [[$<TARGET_FILE:jostle>]])
    set(INSTALLED [[${CMAKE_INSTALL_BINDIR}/jostle]])
    set(SEARCH_PATH [[${search_path}]])
    include([[${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake]])" COMPONENT program)
endif()

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME jostle-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_VENDOR "The jostle authors")
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} jostle program /)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
