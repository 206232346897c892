quadrat_module(copies USES features LINKS Eigen3::Eigen)
