quadrat_module(duplicates USES analysis catalog collection copies index requests sources workers
  PUBLISHES search/duplicates.h)
