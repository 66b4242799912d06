jostle_test(metrics_tests SOURCES energy_test.cpp metrics_test.cpp LIBRARIES jostle_engine)
