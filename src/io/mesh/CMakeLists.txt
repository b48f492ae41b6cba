find_package(assimp REQUIRED)
find_package(EXPAT REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET GLOBAL libzip)

sfumato_layer(model
  SOURCES
    companions.cpp modelling.cpp read_model.cpp sidecars.cpp signatures.cpp text.cpp twins.cpp
    corner_tree.cpp normals.cpp points.cpp polygons.cpp surface.cpp to_node.cpp triangulate.cpp
    off.cpp ply.cpp ply_file.cpp stl.cpp
    mtl.cpp mtl_material.cpp obj.cpp obj_materials.cpp
    assembly.cpp three_mf.cpp xml.cpp zip.cpp
    assimp.cpp fbx_outline.cpp imported.cpp isolated.cpp
  LINKS sfumato_gltf sfumato_image)
target_link_libraries(sfumato_model PRIVATE assimp::assimp EXPAT::EXPAT PkgConfig::Zip)
