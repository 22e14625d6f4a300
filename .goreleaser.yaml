version: 2
project_name: ccfg

before:
  hooks:
    - mkdir -p completions
    - sh -c 'go run ./cmd/ccfg completion bash > completions/ccfg.bash'
    - sh -c 'go run ./cmd/ccfg completion zsh > completions/_ccfg'
    - sh -c 'go run ./cmd/ccfg completion fish > completions/ccfg.fish'
    - sh -c 'go run ./cmd/ccfg completion powershell > completions/ccfg.ps1'

builds:
  - main: ./cmd/ccfg
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README*
      - LICENSE*
      - CHANGELOG*
      - ccfg.schema.json
      - completions/*

checksum:
  name_template: checksums.txt

changelog:
  disable: true
