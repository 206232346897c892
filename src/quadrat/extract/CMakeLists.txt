quadrat_module(extract USES features media video)
