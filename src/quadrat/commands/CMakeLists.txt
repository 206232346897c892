quadrat_module(commands USES catalog collection labeling semantic)
