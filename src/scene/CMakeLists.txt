sfumato_layer(scene
  SOURCES
    suggest.cpp ranges.cpp check.cpp validate.cpp validate_model.cpp choice.cpp info.cpp
    rotation.cpp timeline.cpp path.cpp placement.cpp rig.cpp deform.cpp pose.cpp camera.cpp calibration.cpp ids.cpp
    shot.cpp extent.cpp subject.cpp room.cpp framing.cpp surroundings.cpp studio.cpp stage.cpp viewpoint.cpp
  LINKS sfumato_base fmt::fmt TBB::tbb)
