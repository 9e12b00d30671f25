"""Reading a lesson's notebook and running it, for the student's tools and the grader alike.

The answer to an exercise is the object that its check receives when IPython runs the notebook from
the top. `steps` says which cells run, `runner` takes a `kernel` through them, and `answers` picks
the object that counts.
"""
