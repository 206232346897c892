quadrat_module(copies USES features landmarks)
