"""A check's result as text, JSON and JUnit XML."""
