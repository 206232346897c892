quadrat_module(search USES catalog collection copies feedback knn)
