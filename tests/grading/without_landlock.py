"""Runs a command as in a container whose kernel has no Landlock."""

import errno
import os
import sys

from pyseccomp import ALLOW, ERRNO, SyscallFilter

if __name__ == "__main__":
    calls = SyscallFilter(ALLOW)
    for name in ("create_ruleset", "add_rule", "restrict_self"):
        calls.add_rule(ERRNO(errno.ENOSYS), f"landlock_{name}")
    calls.load()
    os.execvp(sys.argv[1], sys.argv[1:])
