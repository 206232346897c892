quadrat_module(query
  USES analysis browse catalog collection feedback index knn labelling landmarks ranking
       requests sources teaching workers
  PUBLISHES search/saved_searches.h search/search.h semantic/search.h semantic/wanted.h)
