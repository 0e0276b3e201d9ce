package cli

import (
	"cmp"
	"context"
	"encoding"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/param"
	"github.com/ctx/ctx/internal/front/catalog"
	"github.com/ctx/ctx/internal/front/script"
	"github.com/ctx/ctx/workspace"
)

// An execution is the command line of ctx exec.
type execution struct {
	*app
	options   script.Options
	file      string
	timeout   api.Seconds
	maxTokens api.Tokens
}

func (a *app) execCommand() *cobra.Command {
	e := &execution{app: a, maxTokens: catalog.OutputLimit}
	cmd := &cobra.Command{
		Use:   "exec [SCRIPT]",
		Short: "Run JavaScript that calls ctx, and print what it logs",
		Long: "Run JavaScript that calls ctx, and print what it logs.\n\n" +
			"Its functions take and return the JSON of the commands; a bare string stands for the main argument.\n" +
			"Await: " + strings.Join(script.Functions(), ", ") + ".\n" +
			"Print with log(...) and json(value). A refusal throws, with its code and a fresh outline.",
		Example: indent(`ctx exec 'const o = await outline("src/utils.ts"); json(o.symbols.map(s => s.name))'` + "\n" +
			"ctx exec --allow-write --atomic --file migrate.js"),
		Args: atMost(1),
		RunE: e.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&e.options.AllowWrite, "allow-write", false, "let the script call patch, insert, rename and move")
	flags.BoolVar(&e.options.AllowRun, "allow-run", false, "let the script call verify and status, and verify its edits")
	flags.BoolVar(&e.options.Atomic, "atomic", false, "undo the script's edits if it fails")
	flags.StringVar(&e.file, "file", "", "read the script from `FILE`, or - for stdin")
	flags.Var(textFlag{&e.timeout}, "timeout", "stop the script after so many `SECONDS` (default 30)")
	flags.Var(textFlag{&e.maxTokens}, "max-tokens", "cut the output after `N` tokens (default 8000; 0 for all of it)")
	return cmd
}

// A textFlag is a flag whose value reads itself.
type textFlag struct{ encoding.TextUnmarshaler }

func (f textFlag) Set(value string) error { return f.UnmarshalText([]byte(value)) }
func (textFlag) String() string           { return "" }
func (textFlag) Type() string             { return "" }

func (e *execution) run(cmd *cobra.Command, args []string) error {
	w, err := e.workspace()
	if err != nil {
		return err
	}
	source, err := e.source(cmd, args)
	if err != nil {
		return err
	}
	ctx, finished := e.interruptible(cmd.Context())
	e.options.Timeout = cmp.Or(e.timeout.Duration(), script.DefaultTimeout)
	result, err := script.Run(ctx, w, source, e.options)
	finished()
	if result.Returned && result.Output == "" {
		fmt.Fprintln(e.stderr, "ctx: what a script returns is not printed; pass it to json() or log()")
	}
	switch {
	case !e.json:
		_, writeErr := io.WriteString(e.stdout, e.cut(cmd.Context(), w, result.Output))
		return cmp.Or(err, writeErr)
	case err != nil:
		fmt.Fprint(e.stderr, e.cut(cmd.Context(), w, result.Output)) // stdout is for the refusal alone
		return err
	}
	_, err = e.stdout.Write(catalog.JSON(result))
	return err
}

func (e *execution) source(cmd *cobra.Command, args []string) (string, error) {
	inline := len(args) > 0 && args[0] != "-"
	switch {
	case len(args) > 0 && e.file != "":
		return "", usageError(cmd, "a script and --file were both given. Choose one.")
	case inline:
		return args[0], nil
	case len(args) == 0 && e.file == "" && isTerminal(e.stdin):
		return "", usageError(cmd, "no script is given. Pass it as the argument, with --file or on stdin.")
	}
	what, content, err := e.content(cmp.Or(e.file, "-"))
	if err == nil {
		content, err = param.Clean(what, content)
	}
	if err == nil && strings.TrimSpace(string(content)) == "" {
		err = usageError(cmd, "%s holds no script.", what)
	}
	return string(content), err
}

func (e *execution) cut(ctx context.Context, w *workspace.Workspace, output string) string {
	if e.maxTokens == 0 || len(output) <= int(e.maxTokens) {
		return output
	}
	cut, err := w.Cut(ctx, api.CutRequest{Text: output, MaxTokens: int(e.maxTokens)})
	if err != nil {
		return output
	}
	return cut.Head
}
