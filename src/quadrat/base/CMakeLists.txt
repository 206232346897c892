quadrat_module(base LINKS PkgConfig::utf8proc PkgConfig::xxhash TBB::tbb date::date)
target_link_libraries(quadrat_base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
