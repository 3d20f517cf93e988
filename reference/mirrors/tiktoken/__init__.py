"""tiktoken's `Encoding` over a Pipeline. reference/tiktoken.py has the public names."""
