quadrat_module(video LINKS PkgConfig::ffmpeg PkgConfig::webp)
