# Sourced by the other tools. `ensure_environment EXTRAS` makes .venv on first use, and installs
# into it again whenever pyproject.toml has changed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"

find_python() {
  local candidate
  for candidate in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "rulecore needs Python 3.11 or later. Install it, or set PYTHON to its path." >&2
  return 1
}

install_packages() {
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2
}

ensure_environment() {
  local extras=$1 python
  local stamp="$venv/installed-${extras:-core}"
  # The development environment holds every extra.
  if cmp -s "$root/pyproject.toml" "$stamp" || cmp -s "$root/pyproject.toml" "$venv/installed-dev"; then
    return
  fi
  echo "Installing into $venv (once only)..." >&2
  if [ ! -x "$venv/bin/pip" ]; then
    python=$(find_python)
    "$python" -m venv "$venv"
  fi
  install_packages --editable "$root${extras:+[$extras]}"
  # OpenSpiel needs a recent C++ compiler where it has no wheel, as on the newest Pythons.
  if [ "$extras" = dev ] && ! install_packages --only-binary open_spiel open_spiel; then
    echo "Going on without OpenSpiel: the tests that compare with it will be skipped." >&2
  fi
  cp "$root/pyproject.toml" "$stamp"
}
