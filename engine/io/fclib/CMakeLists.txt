find_package(HighFive 3 REQUIRED)

add_library(jostle_fclib STATIC frame_file.cpp image.cpp reader.cpp writer.cpp)
target_link_libraries(jostle_fclib PUBLIC jostle_engine PRIVATE HighFive::HighFive fmt::fmt)
