target_sources(jostle_engine PRIVATE arm_scene.cpp)

# A generated source belongs to a target of the same folder.
add_library(jostle_arm_files OBJECT)
file(GLOB_RECURSE arm_names CONFIGURE_DEPENDS RELATIVE ${assets} ${assets}/robots/arm/*)
list(APPEND arm_names scenes/arm.json scenes/cable.json)
list(TRANSFORM arm_names PREPEND ${assets}/ OUTPUT_VARIABLE arm_files)
jostle_embed(jostle_arm_files FUNCTION jostle::embeddedArmFile FILES ${arm_files} NAMES ${arm_names})
target_link_libraries(jostle_arm_files PRIVATE jostle_options)
target_sources(jostle_engine PRIVATE $<TARGET_OBJECTS:jostle_arm_files>)
