"""Glossaries: reading them, and finding their terms in text."""
