# libvips brings GLib, which converts text.
quadrat_module(annotations USES labeling media LINKS GDAL::GDAL PkgConfig::vips)
