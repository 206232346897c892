quadrat_module(render USES labeling media LINKS GDAL::GDAL PkgConfig::vips)
