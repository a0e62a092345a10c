"""What a run minimises, beyond the model's own loss."""
