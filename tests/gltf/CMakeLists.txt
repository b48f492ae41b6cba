find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

sfumato_test(gltf
  SOURCES faults_test.cpp geometry_test.cpp materials_test.cpp scene_test.cpp
  LINKS sfumato_gltf draco::draco meshoptimizer::meshoptimizer)
