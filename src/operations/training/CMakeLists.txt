quadrat_module(training USES catalog collection labelling requests sources teaching workers
  PUBLISHES semantic/train.h)
