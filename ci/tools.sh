# shellcheck shell=bash
# Installs the checks' tools into git-ignored folders, and puts them on PATH. Source it from the
# project's top. Needs Python 3.11 and Node.js 20.

tools=$PWD/.ci/tools
[ -x "$tools/venv/bin/pip" ] || python3 -m venv "$tools/venv"
export PATH=$tools/venv/bin:$tools/bin:$PATH:$tools/conda/bin
export PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet --requirement ci/requirements.txt
npm install --prefix ci/clients --silent --no-package-lock --no-audit --no-fund --ignore-scripts

if ! command -v actionlint >/dev/null; then
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$tools/conda" --channel conda-forge actionlint
    else
        GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
    fi
fi
