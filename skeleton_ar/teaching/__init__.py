"""Learning an action from a few takes, in seconds and without torch."""
