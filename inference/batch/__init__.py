"""The job behind `sgsrl predict`: its inputs, outputs, journal and processes."""
