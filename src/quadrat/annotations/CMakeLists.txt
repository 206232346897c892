quadrat_module(annotations USES media LINKS GDAL::GDAL)
