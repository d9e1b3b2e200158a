"""CourseScope: reviews, catalog entries and change-of-major rules."""
