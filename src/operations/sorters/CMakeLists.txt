quadrat_module(sorters
  USES analysis catalog collection index labelling requests sorting teaching workers
  PUBLISHES semantic/sort.h)
