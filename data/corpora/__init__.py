"""Downloads and reads the public corpora. A checksum pins each file to one version."""
