# Programs that use every header and call of docs/reference/cpp.md, as users write them. Each
# links one component of an installed quadrat. test_install.py builds them; they are not run.
cmake_minimum_required(VERSION 3.25...4.0)
project(documented LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

set(components commands indexing knn search semantic)
find_package(quadrat 0.1 REQUIRED COMPONENTS ${components})
foreach(component IN LISTS components)
  add_executable(${component} ${component}.cpp)
  target_link_libraries(${component} PRIVATE quadrat::${component})
endforeach()
