quadrat_module(shards
  USES browse catalog collection feedback index knn labelling landmarks query ranking requests
       sorting sources teaching)
