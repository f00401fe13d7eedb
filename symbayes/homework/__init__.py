"""Judges a student's answer and working by what is true in the problem."""
