quadrat_module(knn LINKS Eigen3::Eigen hwy::hwy hwy::hwy_contrib
  PUBLISHES knn/metric.h knn/search.h knn/vector_index.h)

# A distance must come out the same on every processor, with or without fused multiply-add.
set_source_files_properties(kernels.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
