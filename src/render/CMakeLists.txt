sfumato_layer(render
  SOURCES allocate.cpp denoise.cpp edge_map.cpp error_map.cpp exposure.cpp frame.cpp meter.cpp pattern_picture.cpp
          recipe.cpp renderer.cpp rounds.cpp
  LINKS sfumato_trace sfumato_display sfumato_image)

find_package(OpenImageDenoise 2.3 QUIET)
if(OpenImageDenoise_FOUND)
  target_link_libraries(sfumato_render PRIVATE OpenImageDenoise)
  target_compile_definitions(sfumato_render PRIVATE SFUMATO_HAS_DENOISER)
else()
  message(STATUS "Open Image Denoise was not found: pictures will not be denoised")
endif()
