add_test(NAME "include rules" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)
