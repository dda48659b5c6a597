"""Public measures of structure, homophily and attachment."""
