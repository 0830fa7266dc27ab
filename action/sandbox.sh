# Proves that the sandboxes start, before a model is paid. It loosens the runner no further than that takes.
set -euo pipefail

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

if ! command -v bwrap >/dev/null; then
  as_root apt-get update -qq
  as_root apt-get install -y -qq --no-install-recommends bubblewrap
fi

scratch=$(mktemp -d "$RUNNER_TEMP/sandbox-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home" "$scratch/tmp"

ours=(--unshare-user --unshare-pid --unshare-ipc --die-with-parent --cap-drop ALL)
if [ "$(id -u)" = 0 ]; then ours+=(--cap-add CAP_SETFCAP); fi
ours+=(--ro-bind / / --dev /dev --proc /proc --bind /tmp /tmp --bind "$scratch" "$scratch" --chdir "$scratch/home")

what='The sandbox' inside=(true)
if [[ $AGENTS == *codex* ]]; then what="Codex's sandbox inside ours" inside=(codex sandbox -- true); fi

starts() {
  env -i PATH="$PATH" HOME="$scratch/home" TMPDIR="$scratch/tmp" \
    timeout 60 bwrap "${ours[@]}" "${inside[@]}" </dev/null >"$scratch/output" 2>&1
}

# Ubuntu keeps user namespaces from a program unless its AppArmor profile grants them.
allow_bwrap() {
  echo "Letting bwrap make user namespaces, until the next boot."
  echo "abi <abi/4.0>, profile bwrap $(realpath "$(command -v bwrap)") flags=(unconfined) { userns, }" |
    as_root apparmor_parser --replace
}

allow_everything() {
  echo "::warning::Letting every program on this runner make user namespaces, until the next boot."
  as_root sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
}

if starts; then exit 0; fi
# No remedy helps a failure that is not bubblewrap's.
if grep -q 'bwrap: ' "$scratch/output"; then
  for remedy in allow_bwrap allow_everything; do
    if "$remedy" && starts; then exit 0; fi
  done
fi
cat "$scratch/output"
echo "::error::$what cannot start on this runner, so no model was called. Use runs-on: ubuntu-24.04, outside a container."
exit 2
