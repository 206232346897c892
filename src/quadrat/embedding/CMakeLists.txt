quadrat_module(embedding USES media
  LINKS onnxruntime::onnxruntime CURL::libcurl PkgConfig::sentencepiece PkgConfig::utf8proc)
