"""Many students against one goal, from one spreadsheet."""
