"""The files that transformers keeps beside a model's own: what they add, and what they ask for."""
