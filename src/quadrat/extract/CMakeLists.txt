quadrat_module(extract USES embedding features media video)
