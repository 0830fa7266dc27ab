# Names one use of the Action as PLACE-SETTINGS. The state is kept under that name, so a review never continues one that
# had other inputs, whose scope it would inherit.
set -euo pipefail

digest() { node -p "crypto.createHash('sha256').update(fs.readFileSync(0)).digest('hex').slice(0, 12)" <<<"$1"; }

# GITHUB_ACTION tells the steps of one job apart.
echo "id=$(digest "$PLACE${GITHUB_ACTION:-}")-$(digest "$SETTINGS")" >>"$GITHUB_OUTPUT"
