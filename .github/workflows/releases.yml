name: Releases

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:
    inputs:
      release:
        description: A version of Claude Code, or an npm tag
        default: latest

permissions:
  contents: read

jobs:
  replay:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Install bubblewrap
        # Ubuntu keeps user namespaces from programs that have no AppArmor profile.
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Replay the cases
        shell: bash
        env:
          RELEASE: ${{ inputs.release || 'latest' }}
        run: go run ./tools/recorder -release "$RELEASE" -jobs 2 | tee "$RUNNER_TEMP/report.txt"
      - name: Show the report
        if: ${{ !cancelled() }}
        run: sed 's/^/    /' "$RUNNER_TEMP/report.txt" >> "$GITHUB_STEP_SUMMARY"
