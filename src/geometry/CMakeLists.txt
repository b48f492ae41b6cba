sfumato_layer(geometry SOURCES compiled_mesh.cpp tessellate.cpp LINKS sfumato_scene)

# What the readers of models share.
sfumato_layer(polygon_mesh
  SOURCES coincident_faces.cpp corner_tree.cpp default_radius.cpp modelling.cpp normals.cpp polygon_mesh.cpp
          polygons.cpp to_node.cpp triangulate.cpp
  LINKS sfumato_color sfumato_scene)
