cmake_minimum_required(VERSION 3.22)
project(tuppence VERSION 0.1.0 LANGUAGES CXX)

option(TUPPENCE_TESTS "Build the unit tests" OFF)
option(TUPPENCE_WERROR "Treat warnings as errors" OFF)
set(TUPPENCE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)
include(cmake/embed.cmake)

# Lowest floor first: a folder may link only those before it. ARCHITECTURE.md has the map.
foreach(folder base net store image dataset loader binding
               job catalog tracking planner provider agent control api cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt)
  add_subdirectory(src/${folder})
  endif()
endforeach()
