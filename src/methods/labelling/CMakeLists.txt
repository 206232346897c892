quadrat_module(labelling LINKS hwy::hwy Eigen3::Eigen)
