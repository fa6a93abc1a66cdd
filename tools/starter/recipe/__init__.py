"""The starter's recipe: packs the corpora, tunes the encoder with its heads, and exports them."""
