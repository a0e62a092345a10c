"""Records in, rows out: the tables of frames and of triples, the ranking and the graph."""
