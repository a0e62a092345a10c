"""The output heads: small layers that read the sentence pass and each add one key to a record."""
