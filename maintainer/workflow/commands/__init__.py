"""The parts of `Workspace`: each method only delegates to its use case."""
