if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT QUADRAT_SANITIZE)
  add_library(faults MODULE faults.cpp)
  target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                                          CXX_VISIBILITY_PRESET default)
  add_dependencies(product faults)
endif()
