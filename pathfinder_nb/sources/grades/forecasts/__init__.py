"""What past terms say of the next: a class's GPA, and whether a course will run."""
