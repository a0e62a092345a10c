"""The HTTP server behind `sgsrl serve` and `sgsrl demo`."""
