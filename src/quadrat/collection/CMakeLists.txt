quadrat_module(collection USES catalog copies features feedback knn workers)
