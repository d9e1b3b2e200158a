"""Internal: reads a question with no model, and answers it with a brief or says why not."""
