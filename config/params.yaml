# Every parameter at its default. Copy this, change what you need, and pass it as
# `params_file:=` to ros2 launch, or as `--params-file` to skeleton-ar run.
/**/camera:
  ros__parameters:
    source: ""
    frame_id: camera
    wait_for_graph: true

/**/keypoints:
  ros__parameters:
    pose: auto
    pose_weights: ""
    device: auto
    min_score: 0.5
    max_people: 4

/**/keyframe_selector:
  ros__parameters:
    model: ""
    device: auto

/**/action:
  ros__parameters:
    model: ""
    device: auto
    image_buffer_mb: 128

/**/monitor:
  ros__parameters:
    video: ""
    window: true
