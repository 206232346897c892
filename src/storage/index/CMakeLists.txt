quadrat_module(index USES catalog collection knn requests sources PUBLISHES collection/level.h)
