# Builds every archive and npm package on one machine: see docs/releasing.md.
version: 2
project_name: ctx
dist: dist/archives

before:
  hooks:
    - go run ./tools/release dist/extras
    - node npm/pack.js launcher {{ .Version }}

builds:
  - main: ./cmd/ctx
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env:
      - CGO_ENABLED=1
      - CGO_CFLAGS=-O2 -g0
      - ZIG_amd64=x86_64
      - ZIG_arm64=aarch64
      - ZIG_linux=linux-musl # which zig links statically
      - ZIG_darwin=macos.12.0
      - ZIG_windows=windows-gnu
      - CC=zig cc -target {{ index .Env (print "ZIG_" .Arch) }}-{{ index .Env (print "ZIG_" .Os) }}
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/ctx/ctx/internal/front/cli.release=v{{ .Version }}
      - '{{ if eq .Os "darwin" }}-extldflags "-L ./dist/extras/macos -F ./dist/extras/macos"{{ end }}'
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: node npm/pack.js binary {{ .Version }} {{ .Os }} {{ .Arch }} "{{ .Path }}"

archives:
  - name_template: ctx-v{{ .Version }}-{{ .Os }}-{{ .Arch }}
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*.md
      - skills/*.md
      - skills/*/SKILL.md
      - .claude-plugin/*.json
      - gemini-extension.json
      - {src: dist/extras/NOTICES.txt, strip_parent: true}
      - {src: dist/extras/completions/*, dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt

release:
  github: {owner: ctx, name: ctx}
  prerelease: auto
