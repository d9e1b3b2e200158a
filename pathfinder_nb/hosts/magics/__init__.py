"""Internal: the magics. Each parses a line, calls one public function and displays the result."""
