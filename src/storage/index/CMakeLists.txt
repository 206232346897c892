quadrat_module(index USES catalog collection knn labelling requests sorting sources
  PUBLISHES collection/level.h)
