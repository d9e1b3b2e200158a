"""Internal: CourseScope's endpoints as asynchronous queries that return frames."""
