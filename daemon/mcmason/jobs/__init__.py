"""The journal, and the engine that runs its jobs."""
