quadrat_module(training USES catalog collection features labelling requests sources teaching workers
  PUBLISHES semantic/train.h)
