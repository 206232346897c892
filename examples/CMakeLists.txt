# A project of its own, built against an installed quadrat:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.25...4.0)
project(quadrat_examples LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(quadrat 0.1 REQUIRED COMPONENTS indexing knn search)

add_executable(neighbours neighbours.cpp)
target_link_libraries(neighbours PRIVATE quadrat::knn)

add_executable(similar similar.cpp)
target_link_libraries(similar PRIVATE quadrat::indexing quadrat::search)
