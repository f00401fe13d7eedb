"""Formulas in each markup."""
