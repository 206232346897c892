quadrat_module(catalog USES labelling LINKS SQLiteCpp
  PUBLISHES collection/filter.h collection/labeller_kind.h collection/settings.h)
