# Loaded by bench/native_labeling.py, which finds it beside the quadrat program.
add_library(bench_labeling MODULE entry_points.cpp)
set_target_properties(bench_labeling PROPERTIES
  PREFIX "" SUFFIX ".so" CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(bench_labeling PRIVATE quadrat::labeling)
add_dependencies(benchmarks bench_labeling)
