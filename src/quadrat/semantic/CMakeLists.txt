quadrat_module(semantic USES catalog collection indexing labeling search)
