sfumato_layer(adaptive
  SOURCES adaptive_scheduler.cpp allocate.cpp edge_map.cpp error_map.cpp
  LINKS sfumato_film sfumato_image sfumato_scheduler)
