package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctx/ctx/internal/front/catalog"
)

// A command is the operations that share one name, and the flags that were given for it.
type command struct {
	*app
	cobra *cobra.Command
	modes []*catalog.Op
	given []givenFlag
}

// addOperations adds every command. Only those that args name get their help
// and flags, since defining them all would take a fifth of start-up.
func (a *app) addOperations(root *cobra.Command, args []string) {
	edit := parent("edit", "Plan, apply and prove edits by address; prints JSON")
	edit.Example = indent("ctx edit replace snapshot:3fa9c2 --lines 10:12 --replacement-file new.txt --apply")
	edit.GroupID = "Edit"
	a.commands = map[string]*command{}
	for _, group := range catalog.Groups() {
		root.AddGroup(&cobra.Group{ID: group.Title, Title: group.Title + ":"})
		for _, op := range group.Ops {
			c := a.commands[op.Name]
			if c == nil {
				name, nested := strings.CutPrefix(op.Name, "edit ")
				c = &command{app: a, cobra: &cobra.Command{Use: name, Short: op.Summary, Aliases: op.Aliases}}
				c.cobra.RunE = c.run
				a.commands[op.Name] = c
				if nested {
					edit.AddCommand(c.cobra)
				} else {
					c.cobra.GroupID = group.Title
					root.AddCommand(c.cobra)
				}
			} else if c.cobra.GroupID != group.Title { // a command with modes in two groups is listed in the later one
				c.cobra.GroupID, c.cobra.Short, c.cobra.Use = group.Title, op.Summary, op.Name+usage(op)
			}
			if slices.ContainsFunc(args, func(arg string) bool { return arg == c.cobra.Name() || c.cobra.HasAlias(arg) }) {
				c.addMode(op)
			}
		}
	}
	root.AddCommand(edit)
}

// addMode adds op's flags and help. The help starts with the mode under which the command is listed.
func (c *command) addMode(op *catalog.Op) {
	c.modes = append(c.modes, op)
	c.addFlags(op)
	listed := max(0, slices.IndexFunc(c.modes, func(mode *catalog.Op) bool { return mode.Summary == c.cobra.Short }))
	var help, examples []string
	for i, mode := range slices.Concat(c.modes[listed:], c.modes[:listed]) {
		heading := mode.Summary + "."
		if i > 0 {
			heading = "ctx " + mode.Name + usage(mode) + ": " + heading
		}
		help, examples = append(help, strings.TrimRight(heading+"\n\n"+mode.Help, "\n")), append(examples, indent(mode.Example))
	}
	c.cobra.Long, c.cobra.Example = strings.Join(help, "\n\n"), strings.Join(examples, "\n")
}

// usage spells the positional arguments of op.
func usage(op *catalog.Op) string {
	var b strings.Builder
	for _, f := range positional(op) {
		word := f.Tag.Get("arg")
		if isList(f) {
			word += "..."
		}
		if f.Has("argv") {
			word = "-- " + word
		}
		if !f.Required() {
			word = "[" + word + "]"
		}
		b.WriteString(" " + word)
	}
	return b.String()
}

// choose returns the first mode that takes everything on the command line.
func (c *command) choose(args []string) (*catalog.Op, error) {
	for _, op := range c.modes {
		foreign := func(g givenFlag) bool { _, _, ok := fieldFor(op, g.name); return !ok }
		if (len(args) == 0 || len(positional(op)) > 0 || len(c.modes) == 1) && !slices.ContainsFunc(c.given, foreign) {
			return op, nil
		}
	}
	var parts []string
	for _, g := range c.given {
		parts = append(parts, "--"+g.name)
	}
	if len(args) > 0 {
		parts = append(parts, "the argument "+args[0])
	}
	return nil, usageError(c.cobra, "these belong to different modes and do not go together: %s.", strings.Join(slices.Compact(parts), ", "))
}

func (c *command) run(cmd *cobra.Command, args []string) error {
	op, err := c.choose(args)
	if err != nil {
		return err
	}
	w, err := c.workspace()
	if err != nil {
		return err
	}
	if err := c.checkReceipt(); err != nil {
		return err
	}
	req, err := c.request(op, args)
	if err != nil {
		return err
	}
	ctx, finished := cmd.Context(), func() {}
	if op.Effect != catalog.Reads {
		ctx, finished = c.interruptible(ctx)
	}
	var result catalog.Result
	var output string
	if c.json {
		result, err = req.Run(ctx, w)
		output = string(catalog.JSON(result))
	} else {
		result, output, err = req.Show(ctx, w)
	}
	if finished(); err != nil {
		return err
	}
	return c.finish(result, output)
}

func (a *app) finish(result catalog.Result, output string) error {
	_, err := io.WriteString(a.stdout, output)
	if a.receipt != "" {
		if receiptErr := a.writeReceipt(catalog.JSON(result)); receiptErr != nil {
			// The result is printed already, so the error must not follow it on stdout.
			a.json, a.printsJSON, a.receipt = false, false, ""
			err = cmp.Or(err, receiptErr)
		}
	}
	if err == nil && catalog.Failed(result) {
		return errSaidNo
	}
	return err
}
