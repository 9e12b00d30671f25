"""Runs the sample solution of a project."""


def source(project, id):
    return next(cell.source for cell in project.cells if cell.id == id)


def sample(project, *cells):
    variables = {}
    exec(source(project, "setup"), variables)
    variables["compare"] = lambda *_: None  # nbval draws the figures.
    for id in cells:
        exec(source(project, id), variables)
    return variables


def gain_over_baseline(project, method):
    ran = sample(project, "methods")
    return ran["baseline"]() - ran["play"](ran[method])
