"""The magics and the command line: they parse, call and display."""
