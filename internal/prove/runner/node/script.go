package node

import (
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/ctx/ctx/internal/prove/runner"
)

// A script is what a command line comes to, once the scripts of package.json that it calls are followed.
type script struct {
	tree     runner.Tree
	commands []command // those that start a runner
	// tangled is set if a runner's command cannot be run without the rest.
	tangled bool
	// prepared is set if a step that is no linter comes before a runner, such as a build.
	prepared bool
	// lints is set if a step only checks style or types, and other if a step does neither that nor start a runner.
	lints, other bool
	text         string // of all scripts that were read
}

// A shell is the state that one step of a script leaves for the next.
type shell struct {
	dir   string
	env   []string
	depth int
}

// maxDepth ends scripts that call each other.
const maxDepth = 8

// takeApart follows a command that runs in dir.
func takeApart(tree runner.Tree, dir string, argv []string) *script {
	s := &script{tree: tree}
	s.call(&shell{dir: path.Clean(dir)}, nil, argv)
	return s
}

// follow reads a script of the nearest package, and reports whether there is one. args go to its last command.
func (s *script) follow(sh shell, name string, args []string) bool {
	sh.dir, _ = s.tree.Above(sh.dir, "package.json")
	source, ok := readManifest(s.tree, sh.dir).Scripts[name]
	if !ok {
		return false
	}
	for _, arg := range args {
		quoted, _ := syntax.Quote(arg, syntax.LangBash) // only a null byte fails, which no command line has
		source += " " + quoted
	}
	s.text += source + "\n"
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if sh.depth++; err != nil || sh.depth > maxDepth {
		s.tangled = true
		return true
	}
	s.follow(sh, "pre"+name, nil)
	s.steps(&sh, file.Stmts...)
	return true
}

func (s *script) steps(sh *shell, statements ...*syntax.Stmt) {
	for _, statement := range statements {
		s.tangled = s.tangled || statement.Background || statement.Negated
		switch c := statement.Cmd.(type) {
		case *syntax.BinaryCmd:
			s.steps(sh, c.X)
			if c.Op == syntax.AndStmt { // what follows a pipe or a failure does not bear on the tests
				s.steps(sh, c.Y)
			}
		case *syntax.Subshell:
			inner := *sh
			s.steps(&inner, c.Stmts...)
		case *syntax.DeclClause:
			sh.env = slices.Concat(sh.env, s.assignments(sh, c.Args))
		case *syntax.CallExpr:
			words, err := expand.Fields(s.expansion(sh, c), c.Args...)
			// A variable that is not exported needs the shell.
			if s.tangled = s.tangled || err != nil || len(words) == 0; len(words) > 0 {
				s.call(sh, s.assignments(sh, c.Assigns), words)
			}
		default:
			s.tangled = true
		}
	}
}

// expansion knows the variables that the script sets. Any other may differ when the check is run, or be a secret.
func (s *script) expansion(sh *shell, node syntax.Node) *expand.Config {
	own := expand.ListEnviron(sh.env...)
	for part := range syntax.Preorder(node) {
		if use, ok := part.(*syntax.ParamExp); ok && use.Param != nil && !own.Get(use.Param.Value).IsSet() {
			// Scripts add to NODE_OPTIONS, which is mostly empty.
			s.tangled = s.tangled || use.Param.Value != "NODE_OPTIONS" || os.Getenv("NODE_OPTIONS") != ""
		}
	}
	return &expand.Config{Env: own}
}

func (s *script) assignments(sh *shell, assigns []*syntax.Assign) []string {
	var env []string
	for _, assign := range assigns {
		value, err := expand.Literal(s.expansion(sh, assign), assign.Value)
		if err != nil || assign.Name == nil || assign.Naked {
			s.tangled = true
			continue
		}
		env = append(env, assign.Name.Value+"="+value)
	}
	return env
}

// call follows one command, which has variables of its own.
func (s *script) call(sh *shell, env, words []string) {
	if len(words) == 0 {
		return
	}
	inner := shell{sh.dir, slices.Concat(sh.env, env), sh.depth}
	if c, ok := parseCommand(words); ok {
		c.dir, c.env = inner.dir, inner.env
		s.commands = append(s.commands, c)
		return
	}
	program, args := programName(words[0]), words[1:]
	switch {
	case program == "cd" && len(args) == 1:
		sh.dir = path.Join(sh.dir, args[0])
		if path.IsAbs(args[0]) || strings.HasPrefix(sh.dir, "..") {
			sh.dir, s.tangled = inner.dir, true
		}
	case program == "cross-env" || program == "env":
		n := max(0, slices.IndexFunc(args, func(word string) bool { return !strings.Contains(word, "=") }))
		s.call(&inner, args[:n], args[n:])
	case program == "npx" || program == "c8" || program == "nyc":
		// What matters starts at the first word that is known: the rest is about installing or coverage.
		n := slices.IndexFunc(args, func(word string) bool {
			return isRunner(word) || isManager(word) || word == "node" || word == "tsx" || word == "cross-env"
		})
		if n < 0 || program == "nyc" && (slices.Contains(args[:n], "--require") || slices.Contains(args[:n], "-i")) {
			s.prepared = s.prepared || len(s.commands) == 0 && program == "npx" && !slices.ContainsFunc(args, onlyChecks)
			s.note(program == "npx" && slices.ContainsFunc(args, onlyChecks))
			return
		}
		s.call(&inner, nil, args[n:])
	case isManager(program) && len(args) > 0:
		s.manage(inner, args)
	case program == "run-s" || program == "run-p" || program == "npm-run-all":
		for _, name := range args {
			if !strings.HasPrefix(name, "-") && !s.follow(inner, name, nil) {
				s.tangled = true
			}
		}
	default:
		checks := onlyChecks(program) || program == "tsc" && slices.Contains(args, "--noEmit")
		s.prepared = s.prepared || len(s.commands) == 0 && !checks
		s.note(checks)
	}
}

// note records a step that starts no runner.
func (s *script) note(lints bool) { s.lints, s.other = s.lints || lints, s.other || !lints }

// manage follows the arguments of npm, pnpm or yarn.
func (s *script) manage(sh shell, args []string) {
	args = slices.DeleteFunc(slices.Clone(args), func(word string) bool { return word == "--" || word == "--silent" })
	for len(args) > 1 && slices.Contains([]string{"run", "run-script", "exec", "-s"}, args[0]) {
		args = args[1:]
	}
	elsewhere := func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains([]string{"-w", "-ws", "--workspace", "--workspaces", "--prefix", "--filter", "--recursive", "workspace", "workspaces"}, name)
	}
	switch {
	case len(args) == 0 || strings.HasPrefix(args[0], "-") || slices.ContainsFunc(args, elsewhere):
		s.tangled = true
	case args[0] == "t" && s.follow(sh, "test", args[1:]), s.follow(sh, args[0], args[1:]):
	default:
		s.call(&sh, nil, args)
	}
}

func isManager(program string) bool {
	return program == "npm" || program == "pnpm" || program == "yarn"
}

// onlyChecks reports whether a program makes nothing that tests could need.
func onlyChecks(program string) bool {
	return slices.Contains([]string{
		"eslint", "prettier", "standard", "xo", "biome", "oxlint", "tslint", "jshint", "stylelint", "tsd", "vue-tsc", "publint", "knip", "echo", "true",
	}, program)
}

func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	return strings.TrimSuffix(name, path.Ext(name))
}
