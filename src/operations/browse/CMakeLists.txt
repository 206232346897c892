quadrat_module(browse USES analysis catalog collection index pipeline requests workers
  PUBLISHES collection/presence.h collection/summary.h search/listing.h search/shots.h)
