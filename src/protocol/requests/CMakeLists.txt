quadrat_module(requests USES copies labelling)
