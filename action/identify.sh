source "$GITHUB_ACTION_PATH/action/common.sh"

echo "id=$USE_ID" >>"$GITHUB_OUTPUT"
