sfumato_layer(render
  SOURCES allocate.cpp denoise.cpp edge_map.cpp error_map.cpp exposure.cpp frame.cpp frame_files.cpp passes.cpp
          fit_compass.cpp ledger.cpp meter.cpp partition.cpp pattern_picture.cpp scouts.cpp
          recipe.cpp renderer.cpp rounds.cpp threads.cpp
  LINKS sfumato_trace sfumato_display sfumato_image)

# Long renders. xxHash is used as a header alone.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(sfumato_render SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_sources(sfumato_render PRIVATE checkpoint.cpp crew.cpp fingerprint.cpp merge.cpp revision.cpp shard.cpp shard_file.cpp
  shard_bytes.cpp sitting.cpp units.cpp)

find_package(OpenImageDenoise 2.3 QUIET)
if(OpenImageDenoise_FOUND)
  target_link_libraries(sfumato_render PRIVATE OpenImageDenoise)
  target_compile_definitions(sfumato_render PRIVATE SFUMATO_HAS_DENOISER)
else()
  message(STATUS "Open Image Denoise was not found: pictures will not be denoised")
endif()
