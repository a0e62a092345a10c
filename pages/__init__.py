"""What people look at: the frames page, the report, the demo and the terminal."""
