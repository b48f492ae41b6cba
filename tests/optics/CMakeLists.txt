sfumato_test(optics
  SOURCES bsdf_test.cpp camera_test.cpp light_test.cpp surface_test.cpp
  LINKS sfumato_compile sfumato_statistics)
