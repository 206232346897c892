quadrat_module(browse USES analysis catalog collection index requests workers
  PUBLISHES collection/summary.h search/listing.h search/shots.h)
