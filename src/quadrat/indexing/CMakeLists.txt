quadrat_module(indexing USES catalog collection features)
