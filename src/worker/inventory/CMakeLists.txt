quadrat_module(inventory USES copies media video
  LINKS GDAL::GDAL PkgConfig::vips PkgConfig::photos PkgConfig::ffmpeg)
