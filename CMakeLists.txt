cmake_minimum_required(VERSION 3.25...4.0)
file(STRINGS include/quadrat/base/version.h version REGEX "kVersion")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(quadrat VERSION ${version} LANGUAGES CXX)

option(QUADRAT_PYTHON "Build the Python module" OFF)
option(QUADRAT_TESTS "Build the tests and benchmarks" OFF)
option(QUADRAT_PRECOMPILE "Share one precompiled header among the modules" OFF)
set(QUADRAT_BUNDLE "" CACHE PATH "A conda environment whose libraries the wheel carries, if any")
set(QUADRAT_SANITIZE "" CACHE STRING "The value of -fsanitize=, if any")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Otherwise CMake pads the run path with empty entries, which mean the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(QUADRAT_PRECOMPILE)
  add_compile_options(-pthread)  # some libraries ask for it, and the header's users must all agree
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")  # for ccache
endif()
if(QUADRAT_SANITIZE)
  add_compile_options(-fsanitize=${QUADRAT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${QUADRAT_SANITIZE})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)
if(QUADRAT_TESTS)
  enable_testing()
endif()

add_custom_target(program)     # the quadrat command and its worker
add_custom_target(product)     # those and the Python module
add_custom_target(benchmarks)  # native helpers of ./dev bench
add_dependencies(product program)

file(GLOB_RECURSE modules CONFIGURE_DEPENDS src/CMakeLists.txt)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
quadrat_check_includes()
if(QUADRAT_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/Install.cmake)
if(QUADRAT_TESTS)
  add_subdirectory(bench)
  add_subdirectory(tests/faults)
  add_subdirectory(tests/fuzz)
  # Projects of their own. They are named here only so that the linter knows how to compile them.
  file(GLOB outside_programs CONFIGURE_DEPENDS examples/*.cpp tests/documented/*.cpp)
  add_library(outside_programs OBJECT EXCLUDE_FROM_ALL ${outside_programs})
  target_link_libraries(outside_programs PRIVATE quadrat::base)
endif()
