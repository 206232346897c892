quadrat_module(collection USES catalog features feedback knn workers)
