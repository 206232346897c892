# libvips brings GLib, which converts text.
quadrat_module(annotations USES labelling media requests LINKS GDAL::GDAL PkgConfig::vips)
