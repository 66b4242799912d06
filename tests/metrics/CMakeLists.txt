jostle_test(metrics_tests SOURCES metrics_test.cpp LIBRARIES jostle_engine)
