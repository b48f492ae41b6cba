find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(WebP REQUIRED IMPORTED_TARGET GLOBAL libwebp)

sfumato_layer(image
  SOURCES compare.cpp exr.cpp hdr.cpp jpeg.cpp pfm.cpp png.cpp read.cpp webp.cpp write.cpp
  LINKS sfumato_display sfumato_file)
target_link_libraries(sfumato_image PRIVATE JPEG::JPEG OpenEXR::OpenEXR PNG::PNG PkgConfig::WebP)
