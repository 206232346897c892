quadrat_module(pipeline USES analysis catalog collection features index landmarks requests sources workers
  PUBLISHES indexing/index.h)
