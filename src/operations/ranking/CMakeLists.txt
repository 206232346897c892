quadrat_module(ranking USES browse catalog collection feedback index knn PUBLISHES search/query.h)
