"""Metrics, tables and plots for models on a test set."""
