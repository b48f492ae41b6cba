sfumato_layer(base SOURCES allowance.cpp error.cpp require.cpp LINKS fmt::fmt TBB::tbb)
