"""Turns the results.csv of a sweep into an analysis of variance, figures and tables."""
