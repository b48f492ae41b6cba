add_subdirectory(scheduler)
add_subdirectory(adaptive)

sfumato_layer(render
  SOURCES aovs.cpp frame.cpp frame_files.cpp integrator_settings.cpp metering.cpp pattern_picture.cpp picture.cpp
          render_loop.cpp renderer.cpp threads.cpp
  LINKS sfumato_distributed)
