#!/bin/bash
# Installs the grader, as root on Debian or Ubuntu. Gradescope and the Dockerfile both run this.
# The course is in a folder named source, and its Python goes into python/ beside that.
set -euo pipefail
umask 022 # Workers may run as users of their own, who must be able to read the libraries.

# The newest Python that students may use, so that nothing legal for them is an error here.
version=3.14
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")

if ! python3 -m pip --version >/dev/null 2>&1 || ! ldconfig -p | grep libseccomp >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates libseccomp2 python3-pip
fi

# uv takes that Python from the PATH, or else downloads it.
python3 -m pip install --quiet --upgrade --target "$root/uv" "uv>=0.9,<1"
export UV_PYTHON_INSTALL_DIR="$root/pythons" UV_LINK_MODE=copy UV_NO_CACHE=1
"$root/uv/bin/uv" venv --quiet --clear --python "$version" "$root/python"
"$root/uv/bin/uv" pip install --quiet --compile-bytecode --python "$root/python" "$root/source"

chmod o-rwx "$root/source"
if [ -f "$root/source/autograder.json" ]; then
    "$root/python/bin/python" -P -m grading.gradescope.autograder --prepare "$root"
fi
