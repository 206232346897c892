quadrat_module(base LINKS PkgConfig::utf8proc PkgConfig::xxhash TBB::tbb date::date
  PUBLISHES base/address.h base/error.h base/image.h base/json_fwd.h base/monitor.h base/version.h)
target_link_libraries(quadrat_base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

if(QUADRAT_SANITIZE STREQUAL "thread")
  # TBB's templates would be checked without the locking that its library does for them.
  set_source_files_properties(parallel.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS QUADRAT_THREAD_SANITIZER)
endif()
