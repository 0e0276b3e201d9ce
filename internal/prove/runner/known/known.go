// Package known lists the toolchains that ctx can plan for and observe.
package known

import (
	"sync"

	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/runner/cargo"
	"github.com/ctx/ctx/internal/prove/runner/ctest"
	"github.com/ctx/ctx/internal/prove/runner/dotnet"
	"github.com/ctx/ctx/internal/prove/runner/golang"
	"github.com/ctx/ctx/internal/prove/runner/jvm"
	"github.com/ctx/ctx/internal/prove/runner/node"
	"github.com/ctx/ctx/internal/prove/runner/phpunit"
	"github.com/ctx/ctx/internal/prove/runner/python"
	"github.com/ctx/ctx/internal/prove/runner/ruby"
)

// Toolchains returns them all. If two have a project in one folder, a file that fits both goes to the earlier one.
func Toolchains() []runner.Toolchain {
	return []runner.Toolchain{
		golang.Toolchain{}, python.Toolchain{}, node.Toolchain{}, cargo.Toolchain{}, jvm.Maven{}, jvm.Gradle{},
		phpunit.Toolchain{}, dotnet.Toolchain{}, ruby.Toolchain{}, ctest.Toolchain{},
	}
}

// Runners returns the runners of all toolchains.
func Runners() []runner.Runner {
	var all []runner.Runner
	for _, toolchain := range Toolchains() {
		all = append(all, toolchain.Runners()...)
	}
	return all
}

// Layouts returns the layout of each toolchain. Callers must not change them.
var Layouts = sync.OnceValue(func() (layouts []runner.Layout) {
	for _, toolchain := range Toolchains() {
		layouts = append(layouts, toolchain.Layout())
	}
	return layouts
})
