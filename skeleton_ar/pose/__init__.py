"""Pose back ends and the tracker."""
