quadrat_module(commands
  USES analysis browse catalog collection duplicates export index labelling overview pipeline query
       ranking requests sorters sorting teaching training upkeep
  PUBLISHES commands/command.h commands/options.h)
