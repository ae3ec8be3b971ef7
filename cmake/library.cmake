# tuppence_library(NAME LINKS target...) makes the current folder a library, and its *_test.cpp
# files the test program NAME_test. Code that only tests use is in files named *_testing.cpp.
# A *_fuzz.cpp file is the program NAME_fuzz, which scripts/fuzz runs.

if(TUPPENCE_TESTS)
  enable_testing()
endif()

function(tuppence_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
  file(GLOB_RECURSE test_support CONFIGURE_DEPENDS *_testing.cpp)
  file(GLOB_RECURSE fuzzer CONFIGURE_DEPENDS *_fuzz.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|_testing|_fuzz|/main)\\.cpp$")

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PUBLIC ${arg_LINKS})
  if(NOT TUPPENCE_TESTS)
    return()
  endif()

  if(test_support)
    add_library(${name}_testing STATIC ${test_support})
    target_link_libraries(${name}_testing PUBLIC ${name} GTest::gmock)
    set_property(GLOBAL APPEND PROPERTY TUPPENCE_TEST_SUPPORT ${name}_testing)
  endif()
  if(fuzzer)
    if(TUPPENCE_SANITIZE MATCHES fuzzer)
      add_executable(${name}_fuzz ${fuzzer})
      target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
    else()
      add_library(${name}_fuzz OBJECT ${fuzzer}) # So that it is still compiled and linted.
    endif()
    target_link_libraries(${name}_fuzz PRIVATE ${name} $<TARGET_NAME_IF_EXISTS:${name}_testing>)
  endif()
  if(tests)
    get_property(support GLOBAL PROPERTY TUPPENCE_TEST_SUPPORT)
    add_executable(${name}_test ${tests})
    target_compile_options(${name}_test PRIVATE -O0) # Compiles three times as fast.
    target_link_libraries(${name}_test PRIVATE ${name} ${support} dep::rapidcheck GTest::gmock_main)
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)
  endif()
endfunction()
