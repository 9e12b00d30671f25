"""An autograder for Gradescope: the command that writes it, and what runs there."""
