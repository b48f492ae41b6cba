find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(WebP REQUIRED IMPORTED_TARGET GLOBAL libwebp)

sfumato_layer(image
  SOURCES bands.cpp bitmap.cpp bmp.cpp compare.cpp exr_read.cpp exr_write.cpp hdr.cpp jpeg.cpp pfm.cpp png_read.cpp
          png_write.cpp provenance.cpp read.cpp tga.cpp tiff.cpp webp.cpp write.cpp
  LINKS sfumato_color sfumato_file)
target_link_libraries(sfumato_image PRIVATE JPEG::JPEG OpenEXR::OpenEXR PNG::PNG PkgConfig::WebP TIFF::TIFF ZLIB::ZLIB)
