"""The encrypted store and the supervisor's workspace."""
