# What the steps of the Action share.
set -euo pipefail

work="$RUNNER_TEMP/cli-agents/$USE_ID"
export CLI_AGENTS_STATE_DIR="$work/state"
# The id of the latest review whose findings are on the pull request.
posted="$CLI_AGENTS_STATE_DIR/posted"
mkdir -p "$CLI_AGENTS_STATE_DIR"

cli_agents() { node "$GITHUB_ACTION_PATH/bin/cli-agents.js" "$@"; }

# Prints an expression over the result of this push's review.
from_result() { node -p "const result = JSON.parse(fs.readFileSync(0, 'utf8')); $1" <"$work/result.json"; }
