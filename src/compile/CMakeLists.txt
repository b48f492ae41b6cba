sfumato_layer(compile
  SOURCES compiled_scene.cpp emitters.cpp materials.cpp precision.cpp
  LINKS sfumato_accel sfumato_bsdf sfumato_camera sfumato_light sfumato_sampler)
