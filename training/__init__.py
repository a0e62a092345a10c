"""Fine-tuning: arguments, batches, losses and the Trainer subclass."""
