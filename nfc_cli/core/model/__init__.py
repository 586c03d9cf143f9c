"""The model folder, subwords, the network, ONNX export and the two back ends."""
