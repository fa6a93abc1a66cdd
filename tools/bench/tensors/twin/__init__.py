"""The extractor of src/extract/network, in eager PyTorch."""
