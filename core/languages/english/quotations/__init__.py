"""Who says so across sentences: quotations, transcripts and their speakers."""
