quadrat_module(sorting USES labelling LINKS Eigen3::Eigen)
