quadrat_module(features LINKS hwy::hwy)
