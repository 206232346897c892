quadrat_module(catalog USES labelling LINKS SQLiteCpp
  PUBLISHES collection/filter.h collection/settings.h)
