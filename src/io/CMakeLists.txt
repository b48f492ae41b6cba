find_package(EXPAT REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET GLOBAL libzip)

sfumato_layer(file
  SOURCES decompression_guard.cpp file.cpp json.cpp listings.cpp model_files.cpp output.cpp parse.cpp text.cpp
  LINKS sfumato_scene)
target_link_libraries(sfumato_file PRIVATE simdjson::simdjson)
add_subdirectory(image)
add_subdirectory(gltf)

sfumato_layer(model
  SOURCES
    model/read_model.cpp model/sidecars.cpp model/signatures.cpp model/textures.cpp model/xml.cpp
    assimp/assimp.cpp assimp/fbx_outline.cpp assimp/subprocess.cpp
    obj/mtl.cpp obj/mtl_material.cpp obj/obj.cpp obj/obj_materials.cpp
    off/off.cpp
    ply/ply.cpp ply/ply_file.cpp
    stl/stl.cpp
    three_mf/three_mf.cpp three_mf/zip.cpp
  LINKS sfumato_gltf)
target_link_libraries(sfumato_model PRIVATE EXPAT::EXPAT PkgConfig::Zip ${CMAKE_DL_LIBS})
add_subdirectory(scene_file)
