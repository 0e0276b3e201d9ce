package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctx/ctx/internal/front/mcp"
	"github.com/ctx/ctx/internal/front/script"
)

// agentCommands returns the commands that are front ends themselves.
func (a *app) agentCommands() []*cobra.Command {
	child := &cobra.Command{
		Use: script.ChildCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return script.Child(a.stdin, a.stdout) },
	}
	return []*cobra.Command{a.execCommand(), a.mcpCommand(), child}
}

func (a *app) mcpCommand() *cobra.Command {
	options := mcp.Options{Version: version()}
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the Model Context Protocol on stdin and stdout",
		Long:    "Serve the Model Context Protocol on stdin and stdout.\n\nThe tools only read, unless flags allow more. ctx init registers the server with a client.",
		Example: indent("ctx mcp\nctx mcp --allow-write --allow-run"),
		Args:    atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if strings.HasPrefix(a.root, "${") && !exists(a.root) {
				fmt.Fprintf(a.stderr, "ctx: the client did not expand %s, so the root is found from the current folder\n", a.root)
				a.root = ""
			}
			w, err := a.workspace()
			if err != nil {
				return err
			}
			ctx, finished := a.interruptible(cmd.Context())
			defer finished()
			return mcp.Serve(ctx, w, options, a.stdin, a.stdout)
		},
	}
	cmd.Flags().BoolVar(&options.AllowWrite, "allow-write", false, "offer the tools that edit files")
	cmd.Flags().BoolVar(&options.AllowRun, "allow-run", false, "let verify run tests and other commands")
	return cmd
}

// atMost refuses a command line with more than n arguments.
func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > n {
			return usageError(cmd, "the argument %q is one too many.", args[n])
		}
		return nil
	}
}
