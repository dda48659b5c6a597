"""Result objects, labelled by name."""
