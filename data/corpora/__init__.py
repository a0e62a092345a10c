"""The public corpora, downloaded and pinned."""
