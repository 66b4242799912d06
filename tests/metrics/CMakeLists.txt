jostle_test(metrics_tests SOURCES energy_test.cpp followed_test.cpp ledger_test.cpp metrics_test.cpp LIBRARIES jostle_engine)
