# Every parameter at its default. Copy this, change what you need, and pass it as
# `params_file:=` to ros2 launch, or as `--params-file` to skeleton-ar run.
/**/camera:
  ros__parameters:
    source: ""
    size: ""
    fps: 0.0
    frame_id: camera
    wait_for_graph: true
    monitored: false
    bag_topic: ""
    rate: 1.0
    loop: false
    clock: false
    calibration: ""
    fov: 0.0
    depth_topic: ""
    camera_info_topic: ""

/**/keypoints:
  ros__parameters:
    model: ""
    pose: auto
    pose_weights: ""
    device: auto
    min_score: 0.5
    max_people: 4
    calibration: ""
    fov: 0.0
    depth_topic: ""
    camera_info_topic: ""
    teach_into: ""
    rotate: 0
    mirrored: false
    enabled: true

/**/keyframe_selector:
  ros__parameters:
    model: ""
    device: auto

/**/action:
  ros__parameters:
    model: ""
    device: auto
    image_buffer_mb: 128
    labels: ""
    start_scores: ""
    plan: ""
    teach_into: ""
    rotate: 0
    mirrored: false
    enabled: true
    # The thresholds are the model's unless they are set here, such as:
    # start_score: 0.8

/**/monitor:
  ros__parameters:
    video: ""
    output_bag: ""
    overwrite: false
    window: true
