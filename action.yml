name: cli-agents review
description: Reviews a pull request with claude, codex or gemini, comments on its lines, and gates on what they find.
branding:
  icon: eye
  color: gray-dark

inputs:
  agents:
    description: The seats, such as claude,codex. Give their keys in the step's env. By default those of .cli-agents.yaml, or else claude.
    default: ""
  fail-on:
    description: Fail on a finding this bad or worse. Empty fails only on a review that is not whole. `auto` is what .cli-agents.yaml says, or else high.
    default: auto
  verify:
    description: Have a second agent try to refute each finding. `auto` is what .cli-agents.yaml says, or else true.
    default: auto
  baseline:
    description: The path of a file of dismissals. It is read from the base, so a change cannot dismiss its own findings. By default that of .cli-agents.yaml.
    default: ""
  args:
    description: Further options of `cli-agents review`, separated by spaces or lines. Quotes have no meaning.
    default: ""
  github-token:
    description: Posts the comments, and needs `pull-requests` to be `write`. No agent gets it.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: The exit code of the review.
    value: ${{ steps.review.outputs.exit-code }}
  result:
    description: The path of the result, as JSON.
    value: ${{ steps.review.outputs.result }}

runs:
  using: composite
  steps:
    - name: Tell this use from others
      id: use
      shell: bash
      env:
        PLACE: |
          ${{ github.workflow }}
          ${{ github.job }}
          ${{ toJSON(matrix) }}
        AGENTS: ${{ inputs.agents }}
        FAIL_ON: ${{ inputs.fail-on }}
        VERIFY: ${{ inputs.verify }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/action/identify.sh"

    - name: Install
      shell: bash
      env:
        USE_ID: ${{ steps.use.outputs.id }}
        AGENTS: ${{ inputs.agents }}
        ARGS: ${{ inputs.args }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        GROUP_BASE_SHA: ${{ github.event.merge_group.base_sha }}
        GROUP_HEAD_SHA: ${{ github.event.merge_group.head_sha }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Restore the last review
      if: github.event.pull_request
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/cli-agents/${{ steps.use.outputs.id }}/state
        key: cli-agents-${{ steps.use.outputs.id }}-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: cli-agents-${{ steps.use.outputs.id }}-${{ github.event.pull_request.number }}-

    - name: Review
      id: review
      shell: bash
      env:
        USE_ID: ${{ steps.use.outputs.id }}
        AGENTS: ${{ inputs.agents }}
        FAIL_ON: ${{ inputs.fail-on }}
        VERIFY: ${{ inputs.verify }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        GROUP_BASE_SHA: ${{ github.event.merge_group.base_sha }}
        GROUP_HEAD_SHA: ${{ github.event.merge_group.head_sha }}
        PR_TITLE: ${{ github.event.pull_request.title }}
        PR_BODY: ${{ github.event.pull_request.body }}
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"

    - name: Post
      shell: bash
      env:
        USE_ID: ${{ steps.use.outputs.id }}
        RUN_ID: ${{ github.run_id }}
        JOB: ${{ github.job }}
        MATRIX: ${{ toJSON(matrix) }}
        GH_TOKEN: ${{ inputs.github-token }}
        PR_NUMBER: ${{ github.event.pull_request.number }}
      run: bash "$GITHUB_ACTION_PATH/action/post.sh"

    - name: Keep the review for the next push
      if: always() && github.event.pull_request
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/cli-agents/${{ steps.use.outputs.id }}/state
        key: cli-agents-${{ steps.use.outputs.id }}-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Gate
      shell: bash
      env:
        EXIT_CODE: ${{ steps.review.outputs.exit-code }}
      run: |
        case "$EXIT_CODE" in
          0) ;;
          3) echo "::error::The review has findings that block this change." ;;
          *) echo "::error::The change could not be reviewed in full. The Review step says why." ;;
        esac
        exit "${EXIT_CODE:-1}"
