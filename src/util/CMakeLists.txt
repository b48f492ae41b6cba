sfumato_layer(util SOURCES error.cpp page_array.cpp require.cpp resources.cpp stop.cpp suggest.cpp LINKS fmt::fmt TBB::tbb)
