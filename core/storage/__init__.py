"""A model's files: their format, upgrades, saving and uploading."""
