"""The local structure graph model: its families, estimators and samplers."""
