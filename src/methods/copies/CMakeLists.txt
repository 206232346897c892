quadrat_module(copies USES features landmarks LINKS hwy::hwy)
