"""Exports a torch model as ONNX graphs."""
