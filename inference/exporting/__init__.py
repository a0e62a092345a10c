"""A torch model to ONNX graphs."""
