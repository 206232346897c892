quadrat_module(ranking USES browse catalog collection feedback index knn reranking
  PUBLISHES search/query.h)
