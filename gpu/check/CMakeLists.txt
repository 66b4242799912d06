add_library(jostle_gpu_trials STATIC trials.cpp varied_world.cpp)
target_link_libraries(jostle_gpu_trials PUBLIC jostle_options)

# One file to copy to any machine with a driver. Its own threads and hulls leave oneTBB and Qhull unused.
add_executable(jostle-gpu-check main.cpp benchmark.cpp plain_hulls.cpp plain_threads.cpp)
target_link_libraries(jostle-gpu-check PRIVATE jostle_gpu_trials jostle_gpu)
target_link_options(jostle-gpu-check PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed -s)
