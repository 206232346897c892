quadrat_module(shards
  USES browse catalog collection feedback index knn labelling landmarks query ranking requests
       sources teaching)
