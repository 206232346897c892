quadrat_module(labelling LINKS hwy::hwy Eigen3::Eigen PUBLISHES labelling/labels.h)
