quadrat_module(workers LINKS ${CMAKE_DL_LIBS})
