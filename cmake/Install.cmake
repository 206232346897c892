# The components of `cmake --install`:
#   program  quadrat, its worker and its shell completions
#   library  the public headers and the modules below the front ends, for find_package(quadrat)
#   python   a wheel's contents; only when asked for by name

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/quadrat)

# Sets `modules` and `packages` to what a module links directly.
function(quadrat_direct_needs name)
  get_target_property(links quadrat_${name} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM links REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  set(modules "")
  set(packages "")
  foreach(link IN LISTS links)
    if(link MATCHES "^quadrat::(.+)")
      list(APPEND modules ${CMAKE_MATCH_1})
    elseif(link MATCHES "^PkgConfig::(.+)")
      list(APPEND packages ${CMAKE_MATCH_1})
    elseif(TARGET ${link})
      string(REGEX REPLACE "::.*" "" package ${link})
      if(NOT DEFINED how_to_find_${package})
        message(FATAL_ERROR "${name} links ${link}, but Dependencies.cmake finds no ${package}")
      endif()
      list(APPEND packages ${package})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES packages)
  return(PROPAGATE modules packages)
endfunction()

# Installs a module after those that it uses. Appends its name to `exported`, and what the package's
# configuration must know of it to `uses` and `imports`.
function(quadrat_export name)
  quadrat_direct_needs(${name})
  foreach(module IN LISTS modules)
    if(NOT module IN_LIST exported)
      quadrat_export(${module})
    endif()
  endforeach()

  set_target_properties(quadrat_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS quadrat_${name} EXPORT quadrat-${name}
          ARCHIVE COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT quadrat-${name} NAMESPACE quadrat:: DESTINATION ${package_folder} COMPONENT library)

  list(APPEND exported ${name})
  string(PREPEND uses "quadrat_uses(${name} ${modules})\n")
  string(APPEND imports "if(\"${name}\" IN_LIST quadrat_wanted)\n")
  foreach(package IN LISTS packages)
    string(APPEND imports "  ${how_to_find_${package}}\n")
  endforeach()
  string(APPEND imports "  include(\${CMAKE_CURRENT_LIST_DIR}/quadrat-${name}.cmake)\nendif()\n")
  return(PROPAGATE exported uses imports)
endfunction()

# Declares a component of docs/reference/cpp.md that is no module. It stands for whichever modules
# publish the headers in these folders of include/quadrat.
function(quadrat_component name)
  add_library(quadrat_${name} INTERFACE)
  add_library(quadrat::${name} ALIAS quadrat_${name})
  foreach(folder IN LISTS ARGN)
    get_property(publishers GLOBAL PROPERTY quadrat_publishers_in_${folder})
    list(REMOVE_DUPLICATES publishers)
    target_link_libraries(quadrat_${name} INTERFACE ${publishers})
  endforeach()
endfunction()

install(TARGETS quadrat quadrat-worker RUNTIME COMPONENT program)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
if(NOT CMAKE_CROSSCOMPILING)
  set(shells bash zsh fish)
  set(scripts bash-completion/completions/quadrat zsh/site-functions/_quadrat
              fish/vendor_completions.d/quadrat.fish)
  foreach(shell script IN ZIP_LISTS shells scripts)
    cmake_path(GET script FILENAME name)
    cmake_path(GET script PARENT_PATH folder)
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:quadrat>\" completions ${shell}
                  OUTPUT_FILE \"${PROJECT_BINARY_DIR}/completions.${shell}\"
                  COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
    install(FILES ${PROJECT_BINARY_DIR}/completions.${shell} RENAME ${name}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT program)
  endforeach()
endif()

quadrat_component(indexing collection indexing)
quadrat_component(search collection search)
quadrat_component(semantic collection indexing search semantic)
foreach(component commands indexing search semantic)
  quadrat_export(${component})
endforeach()
install(DIRECTORY include/quadrat TYPE INCLUDE COMPONENT library)
configure_package_config_file(cmake/quadrat-config.cmake.in quadrat-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR
  NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(quadrat-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/quadrat-config.cmake cmake/installed_worker.cpp.in
              ${PROJECT_BINARY_DIR}/quadrat-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)

if(QUADRAT_PYTHON)
  set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
  install(TARGETS _core quadrat quadrat-worker DESTINATION quadrat ${in_wheel})
  install(DIRECTORY python/quadrat DESTINATION . ${in_wheel} PATTERN __pycache__ EXCLUDE)
  install(FILES packaging/wheel/_quadrat_command.py DESTINATION . ${in_wheel})
  if(QUADRAT_BUNDLE)
    install(CODE "execute_process(COMMAND \"${Python_EXECUTABLE}\"
                  \"${PROJECT_SOURCE_DIR}/packaging/wheel/bundle.py\" \"${QUADRAT_BUNDLE}\"
                  \"\${CMAKE_INSTALL_PREFIX}/quadrat\" \"${SKBUILD_METADATA_DIR}/licenses/bundled\"
                  COMMAND_ERROR_IS_FATAL ANY)" ${in_wheel})
  endif()
endif()
