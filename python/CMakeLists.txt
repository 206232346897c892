# The package is assembled in the build folder, where ./dev puts it on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/quadrat)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB scripts CONFIGURE_DEPENDS quadrat/*.py quadrat/*.pyi quadrat/py.typed)

nanobind_add_module(_core NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE quadrat::commands quadrat::knn quadrat::shards)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
add_dependencies(product _core)

file(MAKE_DIRECTORY ${package})
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  file(CREATE_LINK ${script} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/quadrat-worker ${package}/quadrat-worker SYMBOLIC)
