# What ./dev installs where conda-forge is at hand. packages.txt has the same for Debian.
name: sfumato
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - embree >=4  # only for ./dev bench rays
  - openimagedenoise >=2.3
  - libhwy
  - tbb-devel
  - simdjson
  - nlohmann_json
  - draco
  - meshoptimizer
  - assimp
  - expat
  - libzip
  - openexr
  - libpng
  - libjpeg-turbo
  - libwebp-base
  - libtiff
  - zlib
  - xxhash
  - openmpi
  - tomlplusplus
  - cli11
  - cpp-httplib
  - fmt
  - gtest
  - gmock
  - rapidcheck
