"""From one student's notebook to a verdict on each test, and their written answers."""
