sfumato_layer(scene
  SOURCES error.cpp suggest.cpp
  LINKS fmt::fmt TBB::tbb)
