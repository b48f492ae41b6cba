sfumato_layer(accel
  SOURCES alpha_test.cpp analytic_bvh.cpp bvh_builder.cpp mesh_bvh.cpp sah_split.cpp scene_bvh.cpp spatial_split.cpp
  LINKS sfumato_geometry sfumato_texture)
target_compile_options(sfumato_accel PRIVATE -ffp-contract=off)  # leaves are filled by the arithmetic of leaf_test.hpp
