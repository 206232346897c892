# Each native/<name>/CMakeLists.txt adds a helper program to the target `benchmarks`.
file(GLOB helpers CONFIGURE_DEPENDS native/*/CMakeLists.txt)
foreach(helper IN LISTS helpers)
  cmake_path(GET helper PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
