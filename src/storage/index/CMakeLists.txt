quadrat_module(index USES catalog collection knn labelling landmarks requests sorting sources
  PUBLISHES collection/level.h)
