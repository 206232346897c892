quadrat_module(collection USES catalog workers PUBLISHES collection/collection.h)
