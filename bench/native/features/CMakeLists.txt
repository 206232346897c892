# Loaded by bench/native_features.py, which finds it beside the quadrat program.
add_library(bench_features MODULE entry_points.cpp)
set_target_properties(bench_features PROPERTIES
  PREFIX "" SUFFIX ".so" CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(bench_features PRIVATE quadrat::features hwy::hwy)
add_dependencies(benchmarks bench_features)
