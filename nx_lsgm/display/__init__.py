"""Results become text, HTML and plots here."""
