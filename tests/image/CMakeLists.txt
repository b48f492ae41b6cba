find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

sfumato_test(image
  SOURCES display_test.cpp formats_test.cpp texture_formats_test.cpp
  LINKS sfumato_image JPEG::JPEG OpenEXR::OpenEXR PkgConfig::WebP TIFF::TIFF ZLIB::ZLIB)
