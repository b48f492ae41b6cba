sfumato_layer(base SOURCES allowance.cpp error.cpp require.cpp stop.cpp LINKS fmt::fmt TBB::tbb)
