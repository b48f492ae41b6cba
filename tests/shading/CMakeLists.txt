sfumato_test(shading
  SOURCES bsdf_test.cpp camera_test.cpp guiding_test.cpp light_test.cpp surface_test.cpp
  LINKS sfumato_render sfumato_statistics)
