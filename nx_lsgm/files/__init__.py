"""Files become graphs here, and graphs become files."""
