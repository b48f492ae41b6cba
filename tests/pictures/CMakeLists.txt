sfumato_test(pictures
  SOURCES estimate.cpp scenes.cpp
    effects_test.cpp light_test.cpp motion_test.cpp precision_test.cpp render_test.cpp guiding_test.cpp
    radiance_cache_test.cpp
  LINKS sfumato)
