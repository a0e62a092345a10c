"""The parts of the model and the labeller. A saved model has these and the root's doors."""
