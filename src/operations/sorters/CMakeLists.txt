quadrat_module(sorters
  USES analysis catalog collection index labelling requests sorting sources teaching workers
  PUBLISHES semantic/sort.h)
