"""What keeps a slip from becoming a puzzle or a loss: checks of arguments and results, limits."""
