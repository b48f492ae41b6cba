sfumato_layer(bsdf SOURCES albedo_table.cpp LINKS TBB::tbb)
