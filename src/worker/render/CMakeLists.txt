quadrat_module(render USES labelling media requests LINKS GDAL::GDAL PkgConfig::vips)
