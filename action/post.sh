source "$GITHUB_ACTION_PATH/action/common.sh"

id=$(from_result 'result.id ?? ""')
# A request that was refused has no run, and the gate reports it.
if [ -z "$id" ]; then exit 0; fi

# A group in a merge queue has no pull request to comment on.
if [ -z "$PR_NUMBER" ]; then
  cli_agents runs show "$id" --format markdown >>"$GITHUB_STEP_SUMMARY"
  exit 0
fi

if [ "${GITHUB_SERVER_URL:-https://github.com}" != https://github.com ]; then
  export GH_HOST=${GITHUB_SERVER_URL#https://} GH_ENTERPRISE_TOKEN=$GH_TOKEN
fi
repo="repos/$GITHUB_REPOSITORY"
sent="$CLI_AGENTS_STATE_DIR/sent"

if [ "$(from_result "result.findings.some((it) => it.state === 'new' && !it.dismissed && it.verdict !== 'refuted')")" = true ]; then
  cli_agents runs show "$id" --format github-review >"$work/review.json"
  if ! node "$GITHUB_ACTION_PATH/action/post-lines.mjs" "$repo/pulls/$PR_NUMBER/reviews" "$work/review.json" "$sent"; then
    echo "::warning::GitHub refused some comments on lines. The summary has the findings, and the next push tries again."
    refused=true
  fi
fi
if [ -z "${refused:-}" ]; then
  echo "$id" >"$posted"
  rm -f "$sent"
fi

RUN_ID=${RUN_ID:-none}
marker='<!-- cli-agents summary'
label=$(node -p '
  const { JOB, MATRIX } = process.env;
  const values = Object.values(JSON.parse(MATRIX || "null") ?? {}).map((value) => JSON.stringify(value));
  [JOB, ...values].join(" ").replace(/[`"]/g, "").slice(0, 200)')
{
  printf '%s %s run %s -->\n\n' "$marker" "$USE_ID" "$RUN_ID"
  cli_agents runs show "$id" --format markdown
  printf '\nFrom the job `%s`.\n' "$label"
} >"$work/summary.md"
cat "$work/summary.md" >>"$GITHUB_STEP_SUMMARY"

# Anyone can write a comment with the marker. An app's token, such as the workflow's own, has no user to ask for.
me=$(gh api user --jq .login 2>/dev/null) || me=
ours="(.user.type == \"Bot\" or .user.login == \"$me\") and (.body | startswith(\"$marker \"))"
summaries=$(gh api --paginate "$repo/issues/$PR_NUMBER/comments?per_page=100" \
  --jq ".[] | select($ours) | \"\\(.id) \\(.body | split(\"\\n\")[0])\"")

own='' before_edit='' unnamed=''
while read -r comment heading; do
  case ${heading#"$marker "} in
    "$USE_ID "*) own=${own:-$comment} ;;
    # Another use has it. Two calls of one reusable workflow differ in nothing but their inputs.
    *" run $RUN_ID -->"*) ;;
    "${USE_ID%-*}-"*) before_edit=${before_edit:-$comment} ;;
    # From a version of the Action that had one summary for all.
    '-->'*) unnamed=${unnamed:-$comment} ;;
  esac
done <<<"$summaries"
comment=${own:-${before_edit:-$unnamed}}
if [ -n "$comment" ]; then
  gh api --silent --method PATCH "$repo/issues/comments/$comment" --field "body=@$work/summary.md"
else
  gh api --silent --method POST "$repo/issues/$PR_NUMBER/comments" --field "body=@$work/summary.md"
fi

cli_agents runs prune --older-than 7d >/dev/null
