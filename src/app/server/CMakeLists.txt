quadrat_module(server
  USES analysis browse catalog collection commands index requests sources teaching workers
  LINKS Threads::Threads)

# Only the header: its target would also load TLS and compression, which loopback has no use for.
target_include_directories(quadrat_server SYSTEM PRIVATE
  $<TARGET_PROPERTY:httplib::httplib,INTERFACE_INCLUDE_DIRECTORIES>)

include(${PROJECT_SOURCE_DIR}/cmake/Page.cmake)
quadrat_build_page(page_files)
set(files ${page_files} ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json)
set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUT=embedded.cpp -P ${script}
  DEPENDS ${files} ${script} VERBATIM)
target_sources(quadrat_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
