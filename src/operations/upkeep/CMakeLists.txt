quadrat_module(upkeep USES catalog collection index labelling pipeline requests workers
  PUBLISHES indexing/backup.h indexing/check.h indexing/forget.h indexing/merge.h)
