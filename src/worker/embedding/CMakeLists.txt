quadrat_module(embedding USES media
  LINKS hwy::hwy onnxruntime::onnxruntime CURL::libcurl PkgConfig::sentencepiece PkgConfig::utf8proc)
