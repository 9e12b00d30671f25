# Grading on macOS and Windows. docs/grading.md has the command.
FROM python:3.14-slim

COPY pyproject.toml LICENSE grading/gradescope/setup.sh /opt/grader/source/
COPY bandit_utils /opt/grader/source/bandit_utils
COPY grading /opt/grader/source/grading
RUN bash /opt/grader/source/setup.sh

# Docker Desktop lets any user read a shared folder, so it is mounted below one that is closed.
RUN mkdir -m 700 /private
WORKDIR /private/course
ENTRYPOINT ["/opt/grader/python/bin/bandit-grade"]
