quadrat_module(export USES analysis browse catalog collection index query ranking requests workers
  PUBLISHES search/export.h search/sheet.h search/vectors.h)
