# The accuracy targets, through the judge. Nothing is timed; `./dev bench` does that, and the largest scenes.
function(target_test scene seeds)
  add_test(NAME "targets: ${scene}"
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/bench/check_targets.py ${scene} --seeds ${seeds}
      --jostle $<TARGET_FILE:jostle> --judge $<TARGET_FILE:judge>)
  add_test(NAME "targets on the GPU's host back end: ${scene}"
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/bench/check_targets.py ${scene} --seeds ${seeds}
      --flags "--device emulated" --jostle $<TARGET_FILE:jostle> --judge $<TARGET_FILE:judge>)
endfunction()

foreach(scene IN ITEMS column heavy_100 heavy_on_light card_house incline_stick incline_slide cradle bounce chain)
  target_test(${scene} 0,1,2)
endforeach()
target_test(pyramid_210 0)
target_test(spheres_1k 0)

# The checks can fail: the baseline lets this stack fall.
add_test(NAME "targets: a fallen stack misses them"
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/bench/check_targets.py heavy_on_light --flags "--solver baseline"
    --jostle $<TARGET_FILE:jostle> --judge $<TARGET_FILE:judge>)
set_tests_properties("targets: a fallen stack misses them" PROPERTIES
  PASS_REGULAR_EXPRESSION "missed: heavy_on_light, seed 0: drift")
