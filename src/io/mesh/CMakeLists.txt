find_package(assimp REQUIRED)

sfumato_layer(model
  SOURCES assimp.cpp companions.cpp modelling.cpp mtl.cpp mtl_material.cpp normals.cpp obj.cpp off.cpp ply.cpp
          ply_file.cpp points.cpp polygons.cpp read_model.cpp stl.cpp surface.cpp text.cpp
  LINKS sfumato_gltf sfumato_image)
target_link_libraries(sfumato_model PRIVATE assimp::assimp)
