- id: cli-agents-review
  name: cli-agents review
  description: Has an agent review the staged change. It uses the cli-agents and the agents on your PATH.
  language: system
  entry: cli-agents review --staged
  # The gate of .cli-agents.yaml, or else high.
  args: [--fallback, fail-on=high]
  pass_filenames: false
  require_serial: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
