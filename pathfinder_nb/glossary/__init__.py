"""Approved Chinese and English wording."""
