quadrat_module(shards
  USES browse catalog collection feedback index knn labelling query ranking requests sources teaching)
