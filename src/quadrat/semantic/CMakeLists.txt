quadrat_module(semantic USES catalog collection labeling workers)
