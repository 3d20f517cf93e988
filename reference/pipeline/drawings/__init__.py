"""How stages show their work to `explain`. Each drawing runs the algorithm itself."""
