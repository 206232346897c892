quadrat_module(labeling LINKS hwy::hwy Eigen3::Eigen)
