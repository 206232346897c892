quadrat_module(requests USES copies features labelling landmarks)
