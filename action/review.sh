source "$GITHUB_ACTION_PATH/action/common.sh"
unset GITHUB_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN

if [ -z "$HEAD_SHA" ]; then
  echo "::error::This Action reviews a pull request. Run it on the pull_request or merge_group event."
  exit 2
fi

printf '%s\n\n%s\n' "$PR_TITLE" "$PR_BODY" >"$work/intent.md"
unset PR_TITLE PR_BODY
begin_arguments
args+=(--intent "$work/intent.md" --sandbox)
# Where actions/checkout leaves the token, unless it is told not to.
args+=(--hide "$PWD/.git/config" --hide "$RUNNER_TEMP/git-credentials-*")
if [ "$FAIL_ON" = auto ]; then args+=(--fallback fail-on=high); else args+=(--fail-on "${FAIL_ON:-none}"); fi
case $VERIFY in
  auto) args+=(--fallback verify=true) ;;
  true) args+=(--verify) ;;
  *) if [[ $ARGS != *--verify* ]]; then args+=(--no-verify); fi ;;
esac
if [ -n "$BASELINE" ]; then
  # One that the base lacks is an empty one.
  git cat-file blob "$BASE_SHA:$BASELINE" >"$work/baseline.json" || true
  args+=(--baseline "$work/baseline.json")
fi
# A run that worked in another folder, as on another kind of runner, cannot be continued here.
if [ -f "$posted" ] && cli_agents runs show "$(cat "$posted")" --json >"$work/result.json" &&
  [ "$(from_result result.cwd)" = "$(pwd -P)" ]; then
  args+=(--run "$(cat "$posted")")
fi

code=0
cli_agents review "${args[@]}" "${more[@]}" >"$work/result.json" || code=$?
{
  echo "exit-code=$code"
  echo "result=$work/result.json"
} >>"$GITHUB_OUTPUT"
