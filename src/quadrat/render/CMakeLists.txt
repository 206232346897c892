quadrat_module(render USES media LINKS GDAL::GDAL PkgConfig::vips)
