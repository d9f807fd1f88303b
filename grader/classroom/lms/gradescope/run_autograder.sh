#!/usr/bin/env bash
# Gradescope copies this beside source/, submission/ and results/, and runs it for each submission.
set -eu
root="$(cd "$(dirname "$0")" && pwd)"

# Whatever goes wrong from here on, even a kill, there is a results file that says so.
mkdir -p "$root/results"
cp "$root/source/not-graded.json" "$root/results/results.json"

# Student code runs as nobody, to whom everything here is closed but Python's libraries.
find "$root" -mindepth 1 -maxdepth 1 ! -name venv ! -type l -exec chmod go-rwx {} +
chmod go-w "$root"

cd "$root/source/package"
PYTHONUTF8=1 "$root/venv/bin/python" -m grader.classroom.lms.gradescope.autograder "$root" \
    || echo "The grader failed with status $?."
