find_package(embree REQUIRED)

sfumato_layer(compile
  SOURCES compiled_scene.cpp cutout.cpp emitters.cpp light_tree.cpp materials.cpp mesh.cpp mesh_group.cpp precision.cpp
          shape_set.cpp sky.cpp tessellate.cpp
  LINKS sfumato_optics sfumato_scene embree)
target_compile_definitions(sfumato_compile PUBLIC SFUMATO_EMBREE=${embree_VERSION_MAJOR})
