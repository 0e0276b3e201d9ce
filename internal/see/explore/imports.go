package explore

import (
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
)

// Imports resolves the imports of a file in both directions.
func Imports(ctx context.Context, p *project.Project, req api.ImportsRequest) (*api.ImportsResult, error) {
	v, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	id, err := v.FindFile(req.File)
	if err != nil {
		return nil, err
	}
	g := p.Graph(v)
	outgoing, incoming := describeImports(v, g.Imports(id)), describeImports(v, g.Importers(id))
	return fit(max(len(outgoing), len(incoming)), listBudget(ctx, req.MaxTokens), func(rows int) *api.ImportsResult {
		result := &api.ImportsResult{File: v.Path(id)}
		result.Outgoing, result.OmittedOutgoing = split(outgoing, rows)
		result.Incoming, result.OmittedIncoming = split(incoming, rows)
		return result
	})
}

// describeImports merges the names that one file takes from one module on consecutive lines.
func describeImports(v *index.View, imports []graph.Import) []api.FileImport {
	var all []api.FileImport
	for _, i := range imports {
		described := api.FileImport{File: v.Path(i.File), Line: i.Line, Spec: i.Spec, Names: append([]string{}, i.Names...), Targets: []string{}, External: i.External}
		for _, target := range i.Targets {
			described.Targets = append(described.Targets, v.Path(target))
		}
		if last := len(all) - 1; last >= 0 && all[last].File == described.File && all[last].Spec == i.Spec && slices.Equal(all[last].Targets, described.Targets) {
			all[last].Names = append(all[last].Names, i.Names...)
		} else {
			all = append(all, described)
		}
	}
	return all
}
