quadrat_module(collection USES catalog features knn workers)
