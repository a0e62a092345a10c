"""The corpus formats that have a row for each word."""
