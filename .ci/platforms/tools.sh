# Sourced with the name of a dependency group: installs it, and puts its Python first on the PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export LANECURVE_BUILD_CACHE=${LANECURVE_BUILD_CACHE:-$root/build/platforms} PIP_DISABLE_PIP_VERSION_CHECK=1
tools=$LANECURVE_BUILD_CACHE/tools

command -v micromamba >/dev/null || {
    echo "$0 needs micromamba, which fetches the Python of each platform" >&2
    exit 2
}
[ -d "$tools" ] || python3 -m venv --upgrade-deps "$tools" >/dev/null
export PATH="$tools/bin:$tools/Scripts:$PATH"
(cd "$root" && python -m pip install -q --group "$1")
