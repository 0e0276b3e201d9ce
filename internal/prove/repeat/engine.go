package repeat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/lang"
)

const (
	// engine is never looked for as "sg", which on Linux is another program.
	engine        = "ast-grep"
	engineTimeout = time.Minute
	// maxEngineOutput holds as many matches as a plan may have edits, at about a kilobyte each.
	maxEngineOutput = 128 << 20
)

// search returns, for each source, the rewrite of every match: by position, an outer one before those inside it.
// The engine sees only copies, in a folder with a configuration of its own.
func search(ctx context.Context, req api.ExpandEditRequest, sources []source) ([][]text.Edit, error) {
	if err := FindEngine(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "ctx-expand-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ext := path.Ext(sources[0].path)
	argv := []string{engine, "run", "--json=stream", "--config=sgconfig.yml", "--lang=" + cmp.Or(req.Lang, languageName(sources[0].path)),
		"--pattern=" + edit.Normal(req.Pattern), "--rewrite=" + edit.Normal(*req.Replacement), "--"}
	err = os.WriteFile(filepath.Join(dir, "sgconfig.yml"), []byte("ruleDirs: []\n"), 0o600)
	for i, src := range sources {
		argv = append(argv, strconv.Itoa(i)+ext)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, argv[len(argv)-1]), src.doc.Text, 0o600))
	}
	if err != nil {
		return nil, err
	}
	result, err := proc.Run(ctx, proc.Spec{Argv: argv, Dir: dir, Timeout: engineTimeout, MaxOutput: maxEngineOutput})
	complaint := strings.Join(strings.Fields(string(result.Stderr[:min(len(result.Stderr), 600)])), " ")
	switch {
	case err != nil:
		return nil, err
	case result.TimedOut || result.Truncated:
		return nil, refusal.New(api.LimitExceeded, "ast-grep took over %v or found too much. Make the pattern or --glob narrower.", engineTimeout)
	case !result.OK() && (result.ExitCode != 1 || complaint != ""), len(result.Stdout) == 0 && complaint != "": // 1 alone means no match
		return nil, refusal.Invalid("ast-grep does not accept the rule. Check the pattern and --lang. It says: %s", complaint)
	}
	return decode(result.Stdout, sources, ext)
}

func languageName(file string) string {
	if language := lang.For(file); language != nil {
		return language.Name()
	}
	return strings.TrimPrefix(path.Ext(file), ".")
}

func decode(stream []byte, sources []source, ext string) ([][]text.Edit, error) {
	found := make([][]text.Edit, len(sources))
	for line := range bytes.Lines(stream) {
		var match struct {
			File, Replacement  string
			ReplacementOffsets text.Span
		}
		if err := json.Unmarshal(line, &match); err != nil {
			return nil, fmt.Errorf("reading the output of ast-grep: %w", err)
		}
		i, err := strconv.Atoi(strings.TrimSuffix(filepath.Base(match.File), ext))
		span := match.ReplacementOffsets
		if err != nil || i < 0 || i >= len(sources) || span.Empty() || !(text.Span{End: len(sources[i].doc.Text)}).Covers(span) {
			return nil, fmt.Errorf("ast-grep reports a match at %s%v, where there can be none; a newer version may be needed", match.File, span)
		}
		found[i] = append(found[i], edit.Fit(sources[i].doc, span, edit.Normal(match.Replacement)))
	}
	for _, matches := range found {
		slices.SortStableFunc(matches, func(a, b text.Edit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	}
	return found, nil
}

const installEngine = "Install it with `npm install -g @ast-grep/cli`, `cargo install ast-grep --locked` or `brew install ast-grep`."

// FindEngine refuses if the engine is not installed.
func FindEngine() error {
	if _, err := exec.LookPath(engine); err != nil {
		return refusal.New(api.EngineMissing, "`edit expand` needs ast-grep. %s", installEngine)
	}
	return nil
}
