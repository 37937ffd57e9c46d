"""Model folders, and their download and conversion to ONNX graphs."""
