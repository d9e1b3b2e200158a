"""The workbench: a consultation, live and as a static page."""
