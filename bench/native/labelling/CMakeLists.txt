# Loaded by bench/native_labelling.py, which finds it beside the quadrat program.
add_library(bench_labelling MODULE entry_points.cpp)
set_target_properties(bench_labelling PROPERTIES
  PREFIX "" SUFFIX ".so" CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(bench_labelling PRIVATE quadrat::labelling)
add_dependencies(benchmarks bench_labelling)
