add_test(NAME "include rules" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)
add_test(NAME "one definition of each type" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/names_test.py)
add_test(NAME "links of the manual" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py)
add_test(NAME "finding a CUDA toolkit" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cuda_script_test.py)
