quadrat_module(index USES catalog collection knn labelling requests sources
  PUBLISHES collection/level.h)
