quadrat_module(analysers USES embedding features media requests video)
