"""The registrar's counts of grades, from files."""
