sfumato_layer(film SOURCES denoise.cpp LINKS sfumato_color sfumato_util)

find_package(OpenImageDenoise 2.3 QUIET)
if(OpenImageDenoise_FOUND)
  target_link_libraries(sfumato_film PRIVATE OpenImageDenoise)
  target_compile_definitions(sfumato_film PRIVATE SFUMATO_HAS_DENOISER)
else()
  message(STATUS "Open Image Denoise was not found: pictures will not be denoised")
endif()
