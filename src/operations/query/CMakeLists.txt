quadrat_module(query
  USES analysis catalog collection feedback index knn labelling requests sources teaching workers
  PUBLISHES search/query.h search/saved_searches.h search/search.h semantic/search.h
            semantic/wanted.h)
