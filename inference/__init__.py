"""Labelling at scale: output formats, sharded jobs and the ONNX Runtime export."""
