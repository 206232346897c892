quadrat_module(feedback USES knn LINKS Eigen3::Eigen PUBLISHES feedback/learner.h)
