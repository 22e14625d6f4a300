# Claude reviews each pull request, and a blocker fails the check.
#
# Set up: add the secret ANTHROPIC_API_KEY, and require the check named "review".
# In a public repository, GitHub blocks pull_request_target by default. Under Settings > Actions > Policies, add an
# active policy that targets only this file and allows that event.
# To overrule it: add the label "review-override" and run the job again. That takes write access, and lasts until the
# next push or edit.
name: Claude review

# With pull_request_target, this file, the prompt and the schema come from the default branch, so a change cannot alter
# its own review, and forks get one too. The job has an API key: never check out, build or run the pull request in it.
on:
  pull_request_target:
    # "edited" is the only event for a change of the base branch.
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: claude-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Do not add `if` or `needs`, even for drafts or title edits: a skipped job satisfies the required check.
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          submodules: true

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false

      - name: Install ccfg
        run: |
          mkdir -p "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
          go build -C './tools/ccfg' -o "$RUNNER_TEMP/bin/ccfg" ./cmd/ccfg

      # Without --allow-scripts, npm 12 skips the postinstall script that installs the executable.
      - name: Install Claude Code
        run: npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code@2.1.358

      # git omits a file that has a NUL byte or a binary attribute, so every file is converted to text first.
      - name: Take the diff
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          git fetch -q --no-recurse-submodules origin "$BASE" "$HEAD"

          # The content of a file is omitted only if it is binary and has one of these extensions.
          asset_extensions=(
            png apng jpg jpeg gif webp avif heic jxl bmp tif tiff ico icns cur psd ai sketch xcf tga dds exr ktx2
            mp3 m4a aac wav aiff flac ogg opus mid mp4 m4v mov avi mkv webm glb fbx stl blend
            ttf ttc otf eot woff woff2 pdf doc docx xls xlsx ppt pptx odt ods odp epub
            zip gz tgz bz2 xz zst br 7z rar tar jar aar war whl nupkg apk wasm exe dll so dylib a o class pyc
            bin dat db sqlite sqlite3 parquet avro npy npz h5 onnx pb pt safetensors mo lockb der
          )
          mkdir -p .git/info
          {
            echo '* diff=source !filter !text !eol !ident !working-tree-encoding'
            printf '*.%s diff=asset\n' "${asset_extensions[@]}"
          } > .git/info/attributes

          convert_to_text() {
            local driver=$1 file=$2
            if [[ $(tr -cd '\0' < "$file" | wc -c) -eq 0 ]]; then
              cat < "$file"
            elif [[ $(od -An -tx1 -N2 < "$file" | tr -d ' ') =~ fffe|feff ]] &&
              iconv -f UTF-16 -t UTF-8 < "$file" > /dev/null 2>&1; then
              iconv -f UTF-16 -t UTF-8 < "$file" | tr -d '\0'
              # An interpreter that ignores the BOM would execute these bytes.
              grep -aoE '[[:print:]]{4,}' < "$file" | sed 's/^/[raw bytes] /'
            elif [[ $driver == asset ]] && ! iconv -f UTF-8 -t UTF-8 < "$file" > /dev/null 2>&1; then
              echo "[binary content omitted, checksum and size: $(cksum < "$file")]"
            else
              tr -d '\0' < "$file"
            fi
          }
          { declare -f convert_to_text; echo 'export LC_ALL=C; convert_to_text "$@"'; } > "$RUNNER_TEMP/textconv.sh"

          # Two diffs, so that an asset that is renamed to a source file appears with its content.
          for pathspec in ':(exclude,attr:diff=asset)' ':(attr:diff=asset)'; do
            git -c core.quotePath=false -c core.ignoreCase=true \
              -c diff.source.textconv="bash '$RUNNER_TEMP/textconv.sh' source" \
              -c diff.asset.textconv="bash '$RUNNER_TEMP/textconv.sh' asset" \
              diff --text --textconv --ignore-submodules=none --unified=20 "$BASE...$HEAD" -- "$pathspec"
          done > "$RUNNER_TEMP/change.diff"

      # If this fails, the gate says why and fails in its place.
      - name: Review
        continue-on-error: true
        timeout-minutes: 12
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          claude -p "$(cat .claude/review-prompt.md)" \
            --bare --setting-sources user --tools "" \
            --max-turns 8 --max-budget-usd 5 \
            --output-format json --json-schema "$(cat .claude/review-schema.json)" \
            < "$RUNNER_TEMP/change.diff" > "$RUNNER_TEMP/result.json"

      # The verdict stands whether or not posting works.
      - name: Post
        continue-on-error: true
        timeout-minutes: 8
        env:
          GH_TOKEN: ${{ github.token }}
        run: ccfg review post "$RUNNER_TEMP/result.json"

      - name: Look for an override
        id: override
        if: github.run_attempt > 1
        env:
          GH_TOKEN: ${{ github.token }}
          PULL: ${{ github.api_url }}/repos/${{ github.repository }}/pulls/${{ github.event.pull_request.number }}
        run: gh api "$PULL" --jq '"granted=\(any(.labels[]; .name == "review-override"))"' >> "$GITHUB_OUTPUT"

      - name: Gate
        if: steps.override.outputs.granted != 'true'
        run: ccfg review gate --quiet "$RUNNER_TEMP/result.json"
