"""W as an operator: products for the estimators, and single-site fields for the samplers."""
