"""What the frames page, the report and the demo share around their frames."""
