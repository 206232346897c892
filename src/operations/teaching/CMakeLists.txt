quadrat_module(teaching USES analysis catalog collection index labelling requests sorting sources
  workers
  PUBLISHES semantic/label.h semantic/labellers.h semantic/marks.h semantic/suggest.h)
