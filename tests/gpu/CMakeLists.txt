jostle_test(gpu_on_host_tests SOURCES host_device_test.cpp LIBRARIES jostle_gpu_on_host)
jostle_test(cuda_tests SOURCES cuda_test.cpp LIBRARIES jostle_gpu)
