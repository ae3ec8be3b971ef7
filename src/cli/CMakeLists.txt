tuppence_library(cli LINKS agent api loader dep::cli11)

add_executable(tuppence main.cpp)
target_link_libraries(tuppence PRIVATE cli)
set_target_properties(tuppence PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# With glibc inside it too, the executable runs on any Linux. Sanitizers need the dynamic loader.
if(NOT TUPPENCE_SANITIZE)
  target_link_options(tuppence PRIVATE -static-pie -Wl,--gc-sections
    -Wl,--wrap=dlopen,--wrap=getaddrinfo,--wrap=gethostbyname,--undefined=__wrap_dlopen)
endif()

# In a wheel it is the command itself, so that no Python has to start first.
if(SKBUILD)
  install(TARGETS tuppence RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS tuppence)
endif()
