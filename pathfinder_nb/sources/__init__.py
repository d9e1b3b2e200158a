"""Where rows come from. No source knows another."""
