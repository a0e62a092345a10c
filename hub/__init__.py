"""Publishing: the model card, the endpoint handler and the demo."""
