quadrat_module(records PUBLISHES records/geo.h records/record.h)
