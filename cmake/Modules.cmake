# quadrat_module(<name> [USES <module>…] [LINKS <library>…])
#
# Declares the folder as the library quadrat::<name>, and its *_test.cpp files as the program
# <name>_test. A main.cpp is left for the folder's own program.
# A module may include only itself, base and what it USES.
function(quadrat_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cpp$")
  if(NOT name STREQUAL "base")
    list(APPEND arg_USES base)
  endif()
  quadrat_check_includes(${name} ${arg_USES})
  list(TRANSFORM arg_USES PREPEND quadrat::)

  add_library(quadrat_${name} STATIC ${sources})
  add_library(quadrat::${name} ALIAS quadrat_${name})
  target_compile_features(quadrat_${name} PUBLIC cxx_std_20)
  target_include_directories(quadrat_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(quadrat_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})

  if(QUADRAT_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE quadrat::${name} ${arg_LINKS}
                                               GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  endif()
endfunction()

function(quadrat_check_includes name)
  file(GLOB files *.h *.cpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include \"quadrat/")
    list(TRANSFORM includes REPLACE "^#include \"quadrat/([a-z]+)/.*" "\\1")
    list(REMOVE_ITEM includes ${name} ${ARGN})
    if(includes)
      message(FATAL_ERROR "${file} includes ${includes}, which the module ${name} may not use")
    endif()
  endforeach()
endfunction()
