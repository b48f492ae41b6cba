find_package(embree REQUIRED)

sfumato_layer(accel SOURCES alpha_test.cpp analytic_bvh.cpp mesh_bvh.cpp LINKS sfumato_geometry sfumato_texture embree)
target_compile_definitions(sfumato_accel PUBLIC SFUMATO_EMBREE=${embree_VERSION_MAJOR})
