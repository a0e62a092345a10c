"""What the model and the labeller are built from. A saved model carries the files that it uses."""
