# Builds the Python package that runs on a Ray cluster into the executable, as a zip.
file(GLOB modules CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/tuppence_ray/*.py)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/ray_driver)
file(MAKE_DIRECTORY ${folder})
add_custom_command(
  OUTPUT ${folder}/driver.zip
  COMMAND ${CMAKE_COMMAND} -E tar cf ${folder}/driver.zip --format=zip --mtime=2000-01-01 ${modules}
  WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}
  DEPENDS ${modules}
  VERBATIM)
add_library(ray_driver STATIC)
target_include_directories(ray_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
tuppence_embed(ray_driver ray_driver_files ${folder} DEPENDS ${folder}/driver.zip)
target_link_libraries(provider PRIVATE ray_driver)
