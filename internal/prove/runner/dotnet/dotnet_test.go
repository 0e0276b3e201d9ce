package dotnet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ctx/ctx/internal/project/testenv"
	"github.com/ctx/ctx/internal/prove/runner"
)

// shapes has each way in which the adapters of xUnit, NUnit and MSTest name a test.
const shapes = "\ufeff" + `<?xml version="1.0" encoding="utf-8"?>
<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">
  <Results>
    <UnitTestResult testId="x1" testName="Shop.PriceTests.Rows(n: 1.5)" outcome="Passed" duration="00:00:01.5000000" />
    <UnitTestResult testId="x2" testName="A title" outcome="NotExecuted" />
    <UnitTestResult testId="n1" testName="Rows(2,&quot;a.b&quot;)" outcome="Failed">
      <Output><ErrorInfo><Message>  Expected: 2</Message><StackTrace>   at NUnit.Framework.Assert.That()
   at Shop.PriceTests.Rows()</StackTrace></ErrorInfo></Output>
    </UnitTestResult>
    <UnitTestResult testId="m1" testName="Rows" outcome="Failed">
      <InnerResults>
        <UnitTestResult testName="Rows (3)" outcome="Passed" />
        <UnitTestResult testName="Rows (4)" outcome="Timeout" />
      </InnerResults>
    </UnitTestResult>
    <UnitTestResult testId="m2" testName="Inherited" outcome="Passed" />
  </Results>
  <TestDefinitions>
    <UnitTest id="x1"><TestMethod className="Shop.PriceTests" name="Rows" /></UnitTest>
    <UnitTest id="x2"><TestMethod className="Shop.PriceTests+Large" name="Rounds" /></UnitTest>
    <UnitTest id="n1"><TestMethod className="Shop.PriceTests(1, 2.5)" name="Rows(2,&quot;a.b&quot;)" /></UnitTest>
    <UnitTest id="m1"><TestMethod className="Shop.PriceTests, Shop.Tests, Version=1.0.0.0" name="Rows" /></UnitTest>
    <UnitTest id="m2"><TestMethod className="Other.PriceTests" name="Inherited" /></UnitTest>
  </TestDefinitions>
  <ResultSummary outcome="Failed"><RunInfos>
    <RunInfo outcome="Error"><Text>[xUnit.net 00:00:00.31] Shop.PriceTests.Rows [FAIL]</Text></RunInfo>
    <RunInfo outcome="Error"><Text>The active test run was aborted. Reason: Test host process crashed</Text></RunInfo>
  </RunInfos></ResultSummary>
</TestRun>`

func TestReports(t *testing.T) {
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{
		"tests/Prices.cs": "namespace Shop;\nclass PriceTests { void Rows() {} class Large { void Rounds() {} } }\n",
		"tests/Zoo.cs":    "namespace Other;\nclass PriceTests : Base {}\n",
	})
	run := &runner.Run{Tree: runner.NewTree(testenv.Open(t, root).Repo)}
	tests := readTRX(run, []byte(shapes), newSources(run, "."))
	var got []string
	for _, r := range tests {
		got = append(got, strings.TrimSpace(fmt.Sprintln(r.ID, "|", r.File, r.Name, r.Outcome, r.Duration, r.Message)))
	}
	want := []string{
		"Shop.PriceTests.Rows(n: 1.5) | tests/Prices.cs PriceTests.Rows passed 1.5s",
		"Shop.PriceTests+Large.Rounds (A title) | tests/Prices.cs PriceTests.Large.Rounds skipped 0s",
		"Shop.PriceTests(1, 2.5).Rows(2,\"a.b\") | tests/Prices.cs PriceTests.Rows failed 0s Expected: 2\n   at Shop.PriceTests.Rows()",
		"Shop.PriceTests.Rows (3) | tests/Prices.cs PriceTests.Rows passed 0s",
		"Shop.PriceTests.Rows (4) | tests/Prices.cs PriceTests.Rows failed 0s Timeout",
		"Other.PriceTests.Inherited | tests/Zoo.cs PriceTests.Inherited passed 0s",
		". |   broken 0s The active test run was aborted. Reason: Test host process crashed",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if cut := readTRX(run, []byte(shapes[:400]), newSources(run, ".")); len(cut) != 1 || cut[0].Outcome != runner.Broken {
		t.Errorf("half a report gave %+v", cut)
	}

	options, own, settings, _ := split(strings.Fields("dotnet test --no-build --filter A|B --results-directory=out -c Release -- X=1"))
	run.Only, run.Skip = tests[5:6], tests[:1]
	const selected = `[dotnet test -c Release] [-- X=1] (A|B)&(FullyQualifiedName=Other.PriceTests.Inherited|FullyQualifiedName~Other.PriceTests.Inherited\()` +
		`&FullyQualifiedName!=Shop.PriceTests.Rows&FullyQualifiedName!~Shop.PriceTests.Rows\(`
	if fmt.Sprint(options, " ", settings, " ", filter(run, own)) != selected {
		t.Errorf("got %v %v %s", options, settings, filter(run, own))
	}
}
