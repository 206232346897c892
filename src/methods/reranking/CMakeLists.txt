quadrat_module(reranking USES knn LINKS Eigen3::Eigen hwy::hwy hwy::hwy_contrib)
