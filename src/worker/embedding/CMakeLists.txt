# libvips brings GLib, which has the hashes that the hub uses.
quadrat_module(embedding USES media
  LINKS hwy::hwy onnxruntime::onnxruntime CURL::libcurl PkgConfig::sentencepiece PkgConfig::utf8proc
        PkgConfig::vips)
