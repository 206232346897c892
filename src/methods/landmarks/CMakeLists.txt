quadrat_module(landmarks USES features LINKS Eigen3::Eigen hwy::hwy)
