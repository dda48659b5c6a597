"""Public functions of the local structure graph model."""
