"""The `sgsrl` command."""
