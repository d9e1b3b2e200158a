"""Internal: what each column of CourseScope means, and how it reads in each language."""
