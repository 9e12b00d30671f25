"""Reading a lesson's notebook and running it, for the student's tools and the grader alike.

The answer to an exercise is the object that its check receives when IPython runs the notebook from
the top. `steps` says which cells run, `runner` takes a `kernel` through them, and `answers` picks
the object that counts. If that fails, `second_try` says how the notebook runs once more.

The grader has a confined kernel of its own. On the student's computer, `loading` tries the notebook
in a `child` process. To load an answer, it then repeats the run here, under `isolation`.
"""
