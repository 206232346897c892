# rattler-build build --recipe packaging/conda --output-dir DIR
# tests/test_install.py holds the version and the libraries to those of the checkout.
package:
  name: quadrat
  version: 0.2.0

source:
  path: ../..

build:
  script:
    env:
      QUADRAT_SYSTEM_LIBRARIES: "1"
      CMAKE_GENERATOR: Ninja
      CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
      NODE_EXTRA_CA_CERTS: ${{ env.get("NODE_EXTRA_CA_CERTS", default="") }}
    content:
      - export CMAKE_ARGS="$CMAKE_ARGS -DQUADRAT_PRECOMPILE=ON"
      - $PYTHON -m pip install . --no-deps --no-build-isolation --verbose -C build-dir=build
      # The native program replaces the script that pip wrote.
      - rm $PREFIX/bin/quadrat
      - cmake --install build --prefix $PREFIX --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.28
    - ninja
    - pkg-config
    - nodejs >=22,<25
  host:
    - python
    - pip
    - scikit-build-core >=0.11
    - nanobind >=2.9,<3
    - libhwy >=1.4,<2
    - eigen >=5,<6
    - tbb-devel >=2022
    - libvips >=8.18,<9
    - glib
    - expat
    - zlib
    - libjpeg-turbo >=3
    - ffmpeg >=8.1,<9 lgpl*
    - libgdal-core >=3.12,<4
    # Holds GDAL to a version that has this plug-in.
    - libgdal-jp2openjpeg >=3.12,<4
    - onnxruntime-cpp 1.* *cpu*
    - libsentencepiece
    - libutf8proc
    - libcurl
    - sqlite >=3.45
    - sqlitecpp >=3.3,<4
    - xxhash >=0.8
    - fmt >=11
    - howardhinnant_date >=3
    - cli11 >=2.5,<3
    - nlohmann_json >=3.12,<4
    - cpp-httplib >=0.40
    # These come with libvips, but quadrat also calls them itself.
    - lcms2
    - libexif
    - libheif >=1.19
    - libraw >=0.22
    - libtiff >=4.5
    - libwebp-base
    - llvm-openmp  # for the -fopenmp in its pkg-config file
  run:
    - python
    - numpy >=1.24
    - pillow >=10
    - libgdal-jp2openjpeg >=3.12,<4
    - fonts-conda-ecosystem

tests:
  - script:
      - quadrat --version
      - python -c "import quadrat"

about:
  summary: Search pictures, videos and aerial imagery by what they show
  license: Apache-2.0
  license_file: LICENSE
