quadrat_module(analysis USES catalog collection index requests sources workers
  PUBLISHES collection/progress.h)
