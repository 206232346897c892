quadrat_module(overview USES analysis catalog collection index query ranking requests sorting
  PUBLISHES search/groups.h)
