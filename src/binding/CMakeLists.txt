# The native part of the Python package. It needs only glibc, and exports only tuppence.h, so it
# cannot clash with the libjpeg or libstdc++ that another package has loaded.
add_library(binding MODULE tuppence.cpp static_stderr.cpp)
target_link_libraries(binding PRIVATE loader)
set_target_properties(binding PROPERTIES OUTPUT_NAME tuppence LINK_DEPENDS
  ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(binding PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections
  -Wl,--wrap=stderr -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS binding LIBRARY DESTINATION tuppence)
