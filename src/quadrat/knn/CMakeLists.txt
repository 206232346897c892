quadrat_module(knn LINKS Eigen3::Eigen hwy::hwy)
