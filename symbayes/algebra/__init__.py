"""What is written (inert SymPy nodes) and what it means (exact values, keys of events)."""
