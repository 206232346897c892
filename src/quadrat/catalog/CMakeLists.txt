quadrat_module(catalog LINKS SQLiteCpp)
