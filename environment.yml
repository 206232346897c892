# Everything that builds quadrat. ./run and ./dev install it; Python tools are in pyproject.toml.
name: quadrat
channels:
  - conda-forge
dependencies:
  # Toolchain
  - clangxx>=22,<23
  - clang-tools>=22,<23
  - compiler-rt>=22,<23
  - cmake>=3.28
  - ninja
  - ccache
  - lld>=22,<23
  - pkg-config
  - shellcheck
  - nodejs>=22,<25
  - python>=3.12,<3.13
  - pip>=25.1
  # Numbers
  - libhwy>=1.4,<2
  - eigen>=5,<6
  - tbb-devel>=2022
  # Pictures, video and rasters. libvips' pkg-config file needs the three that follow it.
  - libvips>=8.18,<9
  - glib
  - expat
  - zlib
  - libjpeg-turbo>=3
  - libheif>=1.19
  - libraw>=0.22
  - libexif
  - lcms2
  - libtiff>=4.5
  - libwebp-base
  - ffmpeg >=8.1,<9 lgpl*
  - libgdal-core>=3.12,<4
  - libgdal-jp2openjpeg>=3.12,<4
  # Models
  - onnxruntime-cpp 1.* *cpu*
  - libsentencepiece
  - libutf8proc
  - libcurl
  # Storage and interfaces
  - sqlite>=3.45  # not just libsqlite: an old sqlite package would overwrite that library
  - sqlitecpp>=3.3,<4
  - xxhash>=0.8
  - fmt>=11
  - howardhinnant_date>=3
  - cli11>=2.5,<3
  - nlohmann_json>=3.12,<4
  - cpp-httplib>=0.40
  - nanobind>=2.9,<3
  - gtest>=1.15
