sfumato_layer(compile
  SOURCES emitters.cpp materials.cpp precision.cpp scene_compiler.cpp
  LINKS sfumato_accel sfumato_bsdf sfumato_camera sfumato_light sfumato_sampler)
