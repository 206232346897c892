quadrat_module(pipeline USES analysis catalog collection features index requests sources workers
  PUBLISHES indexing/index.h)
