"""The invented campus. It shares no code with the clients, so that tests can catch either."""
