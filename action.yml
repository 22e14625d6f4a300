name: ccfg
description: Lint Claude Code configuration, and show what a pull request changes for Claude.
branding:
  icon: check-circle
  color: orange

inputs:
  directory:
    description: A directory of the repository to check.
    default: .
  fail-on:
    description: The minimum severity that fails the job, one of error, warning or info.
    default: error
  base:
    description: >-
      The revision that the job summary compares with. Empty for no summary.
      By default, the first parent of a pull request's merge commit.
    default: ${{ github.event.pull_request.base.sha }}

runs:
  using: composite
  steps:
    # actions/setup-go would change the Go version of the caller's later steps.
    - name: Build ccfg
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: |
        unset GOROOT GOFLAGS GOOS GOARCH
        # Go 1.21 and later download the toolchain that go.mod requires. Older versions print no GOTOOLCHAIN.
        if [ -z "$(unset GOTOOLCHAIN; go env GOTOOLCHAIN 2> /dev/null)" ]; then
          case $RUNNER_OS-$RUNNER_ARCH in
            Linux-X64) platform=linux-amd64 ;;
            Linux-ARM64) platform=linux-arm64 ;;
            macOS-X64) platform=darwin-amd64 ;;
            macOS-ARM64) platform=darwin-arm64 ;;
            *) echo "::error::ccfg needs Go 1.21 or later on the PATH of this runner"; exit 1 ;;
          esac
          mkdir -p "$RUNNER_TEMP/ccfg-go"
          curl --fail --silent --show-error --location --retry 3 --output "$RUNNER_TEMP/ccfg-go/go.tar.gz" \
            "https://go.dev/dl/go$(sed -n 's/^go //p' go.mod).$platform.tar.gz"
          tar -xzf "$RUNNER_TEMP/ccfg-go/go.tar.gz" -C "$RUNNER_TEMP/ccfg-go"
          PATH=$RUNNER_TEMP/ccfg-go/go/bin:$PATH
        fi
        go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/ccfg-action/" ./cmd/ccfg

    - name: Fetch the commits that the baseline names
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
      run: |
        # ccfg compares an accepted secret with that commit. If it cannot be fetched, lint says so.
        if [ "$(git -C "$DIRECTORY" rev-parse --is-shallow-repository 2> /dev/null)" = true ]; then
          for commit in $(git -C "$DIRECTORY" show HEAD:.ccfg-baseline 2> /dev/null |
            sed -n 's/.* commit=\([0-9a-f]*\).*/\1/p' | sort -u); do
            git -C "$DIRECTORY" cat-file -e "$commit" 2> /dev/null ||
              git -C "$DIRECTORY" fetch --quiet --no-tags --depth=1 origin "$commit" || true
          done
        fi

    - name: Summarise the change
      if: inputs.base != ''
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
        CUSTOM_BASE: ${{ inputs.base != github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        # base.sha can be older than the commit that GitHub merged the pull request into.
        # The raw commit lists its parents even in a shallow checkout.
        read -r first second _ <<< "$(git -C "$DIRECTORY" cat-file commit HEAD |
          sed -n '1,/^author /s/^parent //p' | tr '\n' ' ')"
        if [ "$CUSTOM_BASE" != true ] && [ -n "$second" ] && [ "$second" = "${PULL_REQUEST_HEAD:-$second}" ]; then
          BASE=$first
        fi
        # A shallow checkout lacks the base. If it cannot be fetched, ccfg says what to do.
        if ! git -C "$DIRECTORY" rev-parse --verify --quiet --end-of-options "$BASE^{tree}" > /dev/null; then
          git -C "$DIRECTORY" fetch --quiet --no-tags --depth=1 --end-of-options origin "$BASE" &&
            BASE=$(git -C "$DIRECTORY" rev-parse FETCH_HEAD)
        fi
        "$RUNNER_TEMP/ccfg-action/ccfg" diff --directory="$DIRECTORY" --format=markdown -- "$BASE" >> "$GITHUB_STEP_SUMMARY" ||
          echo "::warning::ccfg could not summarise the change; this step's log says why"

    - name: Lint
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        "$RUNNER_TEMP/ccfg-action/ccfg" lint --directory="$DIRECTORY" --fail-on="$FAIL_ON" --format=github
