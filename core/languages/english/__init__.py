"""All that is true only of English, with a file for each matter."""
