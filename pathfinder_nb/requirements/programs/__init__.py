"""Majors and minors: from the catalog's tables to requirements, and those beside a record."""
