quadrat_module(sources USES catalog)
