#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
umask 022
cd "${AUTOGRADER:-/autograder}"

if ! command -v uv >/dev/null; then
  apt-get update
  apt-get install -y python3-pip
  python3 -m pip install --target tools uv
  PATH="$PWD/tools/bin:$PATH"
fi

# Students' code runs under another account, which must be able to read Python and the course, but no more.
cp -r source/course course
UV_PYTHON_INSTALL_DIR="$PWD/python" uv venv --no-project --python ">=3.11" venv
uv pip install --python venv --compile-bytecode --link-mode copy --requirements course/requirements.txt
venv/bin/python -m compileall -q course
chmod -R a+rX .
chmod 700 source
