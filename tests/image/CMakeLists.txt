find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)

sfumato_test(image
  SOURCES display_test.cpp formats_test.cpp
  LINKS sfumato_image JPEG::JPEG OpenEXR::OpenEXR PNG::PNG PkgConfig::WebP)
