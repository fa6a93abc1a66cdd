"""The extractor of src/extract/network, with its BiLSTM, in eager PyTorch."""
