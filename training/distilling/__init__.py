"""Learning from a teacher's labels."""
