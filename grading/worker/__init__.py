"""Runs a student's answer in a confined process, and lets the judge call it from outside.

`proxy`, `connection` and `fork_client` run in the judge, `fork_server` in a process of its own, and
`server` in each worker that it forks. `wire` is what the judge and a worker say to each other.
"""
