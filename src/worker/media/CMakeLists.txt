quadrat_module(media LINKS GDAL::GDAL hwy::hwy PkgConfig::vips PkgConfig::turbojpeg
                           PkgConfig::photos PkgConfig::tiff ${CMAKE_DL_LIBS})
