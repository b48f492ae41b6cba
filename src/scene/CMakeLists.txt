sfumato_layer(scene
  SOURCES animation/deform.cpp animation/motion_path.cpp animation/placement.cpp animation/pose.cpp animation/rig.cpp
          animation/rotation.cpp animation/timeline.cpp calibration.cpp camera.cpp choice.cpp ids.cpp info.cpp
          resolved_scene.cpp schema/check.cpp schema/options.cpp schema/ranges.cpp schema/validate.cpp
          schema/validate_model.cpp studio/extent.cpp studio/framing.cpp studio/room.cpp studio/studio.cpp
          studio/framed_geometry.cpp studio/surroundings.cpp viewpoint.cpp
  LINKS sfumato_util)
