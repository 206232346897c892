quadrat_module(commands USES catalog collection indexing search semantic)
