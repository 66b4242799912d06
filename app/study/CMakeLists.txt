# The suite and sweeps: planning, running, statistics and reports. They are part of the commands' library.
find_path(JOSTLE_BOOST_HEADERS boost/math/distributions/students_t.hpp REQUIRED)
target_include_directories(jostle_commands SYSTEM PRIVATE ${JOSTLE_BOOST_HEADERS})

target_sources(jostle_commands PRIVATE
  claims.cpp
  findings.cpp
  grid.cpp
  journal.cpp
  plan.cpp
  provenance.cpp
  report/chart.cpp
  report/html.cpp
  report/report_files.cpp
  report/runs_section.cpp
  report/suite_charts.cpp
  report/suite_page.cpp
  report/sweep_page.cpp
  report/tables.cpp
  run_result.cpp
  runner.cpp
  shard.cpp
  statistics.cpp
  suite_plan.cpp
  sweep_plan.cpp
  trial.cpp)

set(commit_name ${CMAKE_CURRENT_BINARY_DIR}/commit_name.cpp)
add_custom_target(jostle_commit
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${commit_name} -DSOURCE=${PROJECT_SOURCE_DIR}
          -P ${PROJECT_SOURCE_DIR}/cmake/CommitName.cmake
  BYPRODUCTS ${commit_name}
  COMMENT "Naming the commit"
  VERBATIM)
add_library(jostle_study_generated STATIC ${commit_name})
target_link_libraries(jostle_commands PRIVATE jostle_study_generated)

include(Embed)
set(assets ${PROJECT_SOURCE_DIR}/assets/report)
jostle_embed(jostle_study_generated FUNCTION jostle::app::embeddedReportFile FILES ${assets}/report.css ${assets}/report.js)
