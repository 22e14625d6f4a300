- id: ccfg
  name: ccfg
  description: Block the faults in Claude Code configuration that a commit introduces.
  entry: ccfg lint --staged
  language: golang
  # Any file can matter: deleting a script breaks the hook that runs it.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: ccfg-all
  name: ccfg (whole repository)
  description: Check all Claude Code configuration, as `pre-commit run --all-files` needs in CI.
  entry: ccfg lint
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
