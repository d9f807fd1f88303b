#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
umask 022  # Student code runs as nobody, and imports from the environment made here.
source="$(cd "$(dirname "$0")" && pwd)"
root="$(dirname "$source")"

versions="3 3.15 3.14 3.13 3.12 3.11 3.10"

# Prints the first Python that is new enough, can make a virtual environment and finds libseccomp.
usable_python() {
    local test='import ctypes, ensurepip, sys; ctypes.CDLL("libseccomp.so.2"); sys.exit(sys.version_info < (3, 10))'
    for version in $versions; do
        if "python$version" -c "$test" 2>/dev/null; then
            echo "python$version"
            return 0
        fi
    done
    return 1
}

if ! usable_python >/dev/null; then
    apt-get update || true  # If nothing can be installed, the message below says what is needed.
    for version in $versions; do
        DEBIAN_FRONTEND=noninteractive apt-get install -y "python$version" "python$version-venv" libseccomp2 || continue
        usable_python >/dev/null && break
    done
fi
if ! python="$(usable_python)"; then
    echo "learn needs Python 3.10 or later, with venv and libseccomp, and could not install them." >&2
    echo "This image has $(python3 --version 2>&1). In the autograder's settings, choose Ubuntu 22.04 or later." >&2
    exit 1
fi
"$python" -m venv "$root/venv"
# A link to Python may lead through a folder that the user nobody cannot enter, such as /root.
real="$(readlink -f "$root/venv/bin/python")"
ln -sf "$real" "$root/venv/bin/python"
sed -i "s|^home = .*|home = $(dirname "$real")|" "$root/venv/pyvenv.cfg"
"$root/venv/bin/python" -m pip install --no-cache-dir -r "$source/requirements.txt"

# A lesson that cannot be graded here fails the build, and not the first student.
cd "$source/package"
"$root/venv/bin/python" -m grader.classroom.lms.gradescope.autograder "$root" --prove
