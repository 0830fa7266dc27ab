# What the steps of the Action share.
set -euo pipefail

digest() { node -p "crypto.createHash('sha256').update(fs.readFileSync(0)).digest('hex').slice(0, 12)" <<<"$1"; }

# Names one use of the Action as PLACE-INPUTS. The state is kept under that name, so a review never continues one that
# had other inputs, whose scope it would inherit. GITHUB_ACTION tells the steps of one job apart.
if [ -z "${USE_ID:-}" ]; then
  USE_ID=$(digest "${PLACE:-}${GITHUB_ACTION:-}")-$(digest "$AGENTS|$FAIL_ON|$VERIFY|$BASELINE|$ARGS")
fi

# In a merge queue the change is the group.
BASE_SHA=${BASE_SHA:-${GROUP_BASE_SHA:-}} HEAD_SHA=${HEAD_SHA:-${GROUP_HEAD_SHA:-}}

work="$RUNNER_TEMP/cli-agents/$USE_ID"
export CLI_AGENTS_STATE_DIR="$work/state"
# The id of the latest review whose findings are on the pull request.
posted="$CLI_AGENTS_STATE_DIR/posted"
mkdir -p "$CLI_AGENTS_STATE_DIR"

cli_agents() { node "$GITHUB_ACTION_PATH/bin/cli-agents.js" "$@"; }

# Prints an expression over the result of this push's review.
from_result() { node -p "const result = JSON.parse(fs.readFileSync(0, 'utf8')); $1" <"$work/result.json"; }

# Sets `args` to the change and its reviewers, and `more` to the user's further options.
# An input becomes a flag only if it is given, since a flag wins over .cli-agents.yaml.
begin_arguments() {
  args=(--base "$BASE_SHA" --head "$HEAD_SHA" --json)
  if [ -n "$AGENTS" ]; then args+=(--agents "$AGENTS"); else args+=(--fallback agents=claude); fi
  read -r -d '' -a more <<<"$ARGS" || true
}
