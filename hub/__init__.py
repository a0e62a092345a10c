"""Publishing: the card, the endpoint's handler, the repository and the Space."""
