source "$GITHUB_ACTION_PATH/action/common.sh"
checkout=$PWD
# Away from the checkout, so that no .npmrc in the change has a say.
cd "$GITHUB_ACTION_PATH"

if [ "$(uname)" != Linux ]; then
  echo "::error::This Action needs a Linux runner, for its sandbox."
  exit 2
fi

node scripts/ensure.mjs dependencies build

# The plan names the reviewers, wherever they were chosen. If it is refused, the Review step says why.
begin_arguments
planned=$(cd "$checkout" && cli_agents review "${args[@]}" "${more[@]}" --info 2>/dev/null |
  node -p "JSON.parse(fs.readFileSync(0, 'utf8')).calls.map((call) => call.provider).join(' ')" 2>/dev/null) || planned=
export AGENTS=${planned:-${AGENTS:-claude} $ARGS}

# At the versions that this release was tested with.
for vendor in claude=@anthropic-ai/claude-code codex=@openai/codex gemini=@google/gemini-cli copilot=@github/copilot; do
  name=${vendor%%=*} package=${vendor#*=}
  if [[ $AGENTS == *"$name"* ]] && ! command -v "$name" >/dev/null; then
    version=$(node -p "require('./tests/vendors/package.json').dependencies['$package']")
    npm install --global --no-audit --no-fund --allow-scripts="$package" "$package@$version"
  fi
done

bash action/sandbox.sh
