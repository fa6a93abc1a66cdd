"""The network: a pretrained encoder, and heads for mentions, coreference, relations and qualifier roles."""
