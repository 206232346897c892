quadrat_module(catalog LINKS SQLiteCpp
  PUBLISHES collection/filter.h collection/settings.h)
