quadrat_module(index USES catalog collection features knn sources)
