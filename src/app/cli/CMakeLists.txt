quadrat_module(cli USES collection commands server LINKS CLI11::CLI11)

add_executable(quadrat main.cpp)
target_link_libraries(quadrat PRIVATE quadrat::cli)
add_dependencies(program quadrat)
