"""What several commands, or the forms of one, have in common."""
