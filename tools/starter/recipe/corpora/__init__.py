"""A reader for each corpus. Each gives its training and held-out texts, and never its test set."""
