"""Makes the wheel and the archive self-contained."""
