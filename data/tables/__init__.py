"""Tables of texts in, and the table of frames out."""
