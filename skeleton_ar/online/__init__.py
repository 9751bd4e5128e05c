"""The stages that the ROS nodes, offline recognition and training share."""
