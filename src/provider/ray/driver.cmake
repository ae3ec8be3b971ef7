# Builds the Python package that runs on a Ray cluster into `provider`, as the zip that Ray unpacks.
file(GLOB modules CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/tuppence_ray/*.py)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/ray_driver)
file(MAKE_DIRECTORY ${folder})
add_custom_command(
  OUTPUT ${folder}/driver.zip
  COMMAND ${CMAKE_COMMAND} -E tar cf ${folder}/driver.zip --format=zip --mtime=2000-01-01 ${modules}
  WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}
  DEPENDS ${modules}
  VERBATIM)
tuppence_embed(provider ray_driver_files ${folder} DEPENDS ${folder}/driver.zip)
