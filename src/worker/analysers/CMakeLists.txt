quadrat_module(analysers USES embedding features landmarks media requests video)

if(QUADRAT_TESTS)  # nothing refers to an analyser's file but its Registration
  set_property(TARGET analysers_test PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,quadrat_analysers)
endif()
