package testedit

import "testing"

const pythonSample = `import pytest
from shop import tax

ROWS = [(1, 2), (2, 4)]

def same(a, b):
    assert a == b

def test_tax():
    got = tax(100, "de")
    assert got == 119
    assert parts(1) == [1, 2]

@pytest.mark.parametrize("a, b", ROWS)
def test_rows(a, b):
    same(tax(a), b)

class TestPrice:
    def test_net(self):
        self.assertEqual(net(5), 4)
        with pytest.raises(ValueError, match="low"):
            net(-1)

def gross(x):
    """Adds tax.

    >>> gross(1)
    2
    >>> gross(2)
    4
    """
    return 2 * x
`

func TestPython(t *testing.T) {
	const first, weak = "assert got == 119", "weakened test_tax"
	testSample(t, "tests/test_a.py", pythonSample,
		[]string{"tests/test_a.py::test_tax", "tests/test_a.py::test_rows", "tests/test_a.py::TestPrice::test_net", "tests/test_a.py::tests.test_a.gross"},
		to("", `"de"`, `'de',`, first, "assert (got == 119)  # so", "return 2 * x", "return x + x"),
		to("expectation test_tax", "119", "120"),
		to("expectation test_tax", "[1, 2]", "[1]"),
		to("expectation test_tax", "119", "RATE"),
		to("expectation test_rows", "(2, 4)", "(2, 5)"),
		to("edited test_rows", "(2, 4)", "(2, 4), (3, 6)"),
		to("edited test_tax", `100, "de"`, "100"),
		to("edited test_tax", first, first+"\n    assert got > 0"),
		to("edited test_tax", first, "same(got, 119)"),
		to("edited test_tax", first, "with pytest.raises(KeyError):\n        got.x"),
		to(weak, "def test_tax", "def quiet(f):\n    def g():\n        try: f()\n        except AssertionError: pass\n    return g\n\n@quiet\ndef test_tax"),
		to("moved test_tax", "test_tax", "test_vat"),
		to("moved TestPrice.test_net", "TestPrice", "TestNet"),
		to("removed test_tax, added test_new", "def test_tax", "def test_new():\n    assert new()\n\ndef _test_tax"),
		to("removed TestPrice.test_net, added Price.test_net", "TestPrice", "Price"),
		to("removed test_tax", "def test_tax", "@pytest.fixture\ndef test_tax"),
		to("skipped test_tax", "def test_tax", "@pytest.mark.xfail(strict=False)\ndef test_tax"),
		to("skipped test_tax", "def test_tax", "later = pytest.mark.skipif(True)\n@later\ndef test_tax"),
		to("skipped test_tax", first, "if got != 119:\n        pytest.skip()\n    "+first),
		to("skipped TestPrice.test_net", "class Test", "@unittest.skip('x')\nclass Test"),
		to("skipped TestPrice.test_net", "class TestPrice:", "class TestPrice:\n    __test__ = False"),
		to("skipped test_tax, skipped test_rows, skipped TestPrice.test_net", "ROWS =", "pytestmark = pytest.mark.skip\nROWS ="),
		to(weak, first, ""),
		to(weak, first, "assert True"),
		to(weak, first, "got == 119"),
		to(weak, first, first+" or True"),
		to(weak, first, first+" or got == 0"),
		to(weak, first, "assert (got == 119, 'why')"),
		to(weak, first, "assert got is not None"),
		to(weak, first, "assert got >= 1\n    assert other() == 1"),
		to(weak, first, "assert got in (119, 0)"),
		to(weak, first, "assert got == got"),
		to(weak, first, "assert got == mock.ANY"),
		to(weak, first, `assert got == tax(100, "de")`),
		to(weak, first, "got = 119\n    "+first),
		to(weak, first, "return\n    "+first),
		to(weak, first, "if got != 119:\n        return\n    "+first),
		to(weak, first, "if False:\n        "+first),
		to(weak, first, "if os.getenv('X'):\n        "+first),
		to(weak, first, "def later():\n        "+first),
		to(weak, first, "try:\n        "+first+"\n    except AssertionError:\n        pass"),
		to(weak, first, "with pytest.raises(AssertionError):\n        "+first),
		to("weakened test_rows", ", (2, 4)", ""),
		to("weakened test_rows", "assert a == b", "pass"),
		to("weakened TestPrice.test_net", "assertEqual(net(5), 4)", "assertIsNotNone(net(5))"),
		to("weakened TestPrice.test_net", `, match="low"`, ""),
		to("expectation gross", "    4\n", "    5\n"),
		to("weakened gross", "    >>> gross(2)\n    4\n", ""),
		to("skipped gross", "gross(2)", "gross(2)  # doctest: +SKIP"),
		to("removed gross", ">>> gross(1)", "", ">>> gross(2)", ""),
	)
}

const goSample = `package shop

import "testing"

func TestTax(t *testing.T) {
	got, err := Tax(100, "de")
	require.NoError(t, err)
	if got != 119 {
		t.Fatalf("got %d", got)
	}
}

func TestRows(t *testing.T) {
	rows := []struct{ in, want int }{
		{1, 2},
		{2, 4},
	}
	for _, row := range rows {
		t.Run("row", func(t *testing.T) {
			assert.Equal(t, row.want, Tax(row.in))
		})
	}
}

func ExampleTax() {
	fmt.Println(Tax(1))
	// Output: 2
}
`

func TestGo(t *testing.T) {
	const weak = "weakened TestTax"
	testSample(t, "a_test.go", goSample, []string{"TestTax", "TestRows", "ExampleTax"},
		to("", "{1, 2},\n\t\t{2, 4},\n\t", "{1, 2}, {2, 4}"),
		to("expectation TestTax", "119", "120"),
		to("expectation TestRows", "{2, 4}", "{2, 5}"),
		to("expectation ExampleTax", "Output: 2", "Output: 3"),
		to("edited TestTax", `100, "de"`, "100"),
		to("edited TestTax", "if got != 119 {\n\t\tt.Fatalf(\"got %d\", got)\n\t}", "assert.Equal(t, 119, got)"),
		to("edited ExampleTax", "fmt.", ""),
		to("moved TestTax", "TestTax", "TestVAT"),
		to("removed TestTax", "TestTax", "testTax"),
		to("removed ExampleTax", "// Output: 2", ""),
		to("skipped TestTax", "got, err", "t.Skip()\n\tgot, err"),
		to("skipped TestTax, skipped TestRows, skipped ExampleTax", "package shop", "//go:build never\n\npackage shop"),
		to("skipped TestTax, skipped TestRows, skipped ExampleTax", "func TestTax", "func TestMain(m *testing.M) {}\n\nfunc TestTax"),
		to(weak, "Fatalf", "Logf"),
		to(weak, "got != 119", "got < 0"),
		to(weak, "got != 119", "false && got != 119"),
		to(weak, "got != 119", "got != 119 && got != 0"),
		to(weak, "got != 119", "got != got"),
		to(weak, "require.NoError(t, err)", "_ = err"),
		to(weak, "got, err", "defer func() { recover() }()\n\tgot, err"),
		to(weak, "require.", "return\n\trequire."),
		to("weakened TestRows", "{2, 4},", "// {2, 4},"),
		to("weakened TestRows", "range rows", "range rows[:1]"),
		to("weakened TestRows", "t.Run", "if row.in == 2 {\n\t\t\tcontinue\n\t\t}\n\t\tt.Run"),
		to("weakened TestRows", "Equal(t, row.want,", "NotNil(t,"),
	)
}

const scriptSample = `import { tax } from './tax'

describe('tax', () => {
  it('adds', async () => {
    expect(tax(100)).toEqual({ net: 1, gross: 2 })
    await expect(load()).rejects.toThrow('no')
  })
  it.each([[1, 2], [2, 4]])('row %d', (a, b) => {
    assert.strictEqual(tax(a), b)
  })
})

test('net', (t) => {
  expect(net(5)).to.equal(4)
})
`

func TestScript(t *testing.T) {
	const weak, first = "weakened tax.adds", "expect(tax(100)).toEqual({ net: 1, gross: 2 })"
	for _, path := range []string{"a.test.ts", "a.test.js"} {
		testSample(t, path, scriptSample, []string{path + " > tax > adds", path + " > tax > row %d", path + " > net"},
			to("", "'no')", `"no");`),
			to("expectation tax.adds", "net: 1, gross: 2", "net: 1"),
			to("moved tax.adds, moved tax.row %d", "describe('tax'", "describe('vat'"),
			to("removed net", "test('net'", "/* test('net'", "(4)\n})", "(4)\n}) */"),
			to("skipped tax.adds", "it('adds'", "it.skip('adds'"),
			to("skipped tax.adds", "it('adds'", "xit('adds'"),
			to("skipped tax.adds", "it('adds'", "it.fails('adds'"),
			to("skipped tax.adds, skipped tax.row %d", "describe(", "describe.skipIf(true)("),
			to("skipped tax.adds, skipped tax.row %d", "test(", "test.only("),
			to("skipped net", "describe(", "describe.only("),
			to("skipped tax.adds, skipped tax.row %d", "describe(", "describeLater("),
			to("skipped net", "'net',", "'net', { todo: true },"),
			to("skipped net", "expect(net", "t.skip()\n  expect(net"),
			to(weak, ".toEqual({ net: 1, gross: 2 })", ".toBeDefined()"),
			to(weak, ".toEqual({ net: 1, gross: 2 })", ""),
			to(weak, "toEqual", "not.toEqual"),
			to(weak, "toEqual", "toMatchObject"),
			to(weak, "gross: 2", "gross: expect.any(Number)"),
			to(weak, first, "expect(true).toBe(true)"),
			to(weak, first, "try { "+first+" } catch {}"),
			to(weak, first, "expect(() => { "+first+" }).toThrow()"),
			to(weak, first, "quiet(() => { "+first+" })", "describe(", "function quiet(f) { try { f() } catch {} }\ndescribe("),
			to(weak, "await ", ""),
			to(weak, "toThrow('no')", "toThrow()"),
			to("weakened tax.row %d", ", [2, 4]", ""),
			to("weakened tax.row %d", "strictEqual(tax(a), b)", "ok(tax(a))"),
			to("weakened net", "equal(4)", "exist"),
		)
	}
}

const rustSample = "/// ```\n/// assert_eq!(tax(1), 2);\n/// ```\n" + `pub fn tax(x: u32) -> u32 {
    assert!(x > 0);
    x * 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tax_adds() {
        assert_eq!(tax(100), 200);
        assert!(net(2) == 1 && ok());
    }

    #[rstest]
    #[case(1, 2)]
    #[case(2, 4)]
    fn rows(#[case] a: u32, #[case] b: u32) {
        assert_eq!(tax(a), b);
    }
}
`

func TestRust(t *testing.T) {
	const weak = "weakened tests.tax_adds"
	testSample(t, "src/lib.rs", rustSample, []string{"tests::tax_adds", "tests::rows", "src/lib.rs - tax (line 1)"},
		to("", "assert!(x > 0);", "", "100), 200", "100),\n200,"),
		to("expectation tests.tax_adds", "200", "201"),
		to("expectation tax", "(1), 2", "(1), 3"),
		to("removed tax", "```", "```text"),
		to("skipped tax", "```", "```no_run"),
		to("weakened tax", "assert_eq!(tax(1), 2)", "tax(1)"),
		to("skipped tests.tax_adds", "#[test]", "#[test]\n    #[ignore]"),
		to("removed tests.tax_adds", "#[test]", ""),
		to("skipped tests.tax_adds", "#[test]", "#[should_panic]\n    #[test]"),
		to("skipped tests.tax_adds, skipped tests.rows", "cfg(test)", "cfg(all(test, any()))"),
		to("moved tests.tax_adds", "tax_adds", "vat"),
		to(weak, "assert_eq!(tax(100), 200)", "assert_ne!(tax(100), 0)"),
		to(weak, "assert_eq!(tax(100), 200)", "assert!(tax(100) > 0)"),
		to(weak, " && ok()", ""),
		to(weak, "ok()", "ok() || true"),
		to(weak, "assert_eq!(tax(100)", "return;\n assert_eq!(tax(100)"),
		to("weakened tests.rows", "#[case(2, 4)]", ""),
	)
}

const javaSample = `package shop;

class PriceTest {
  @Test
  void tax() {
    assertEquals(119, Price.tax(100));
    assertThat(Price.net(5)).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void rows(int x) {
    assertTrue(Price.tax(x) > x);
  }
}
`

func TestJava(t *testing.T) {
	const weak, first = "weakened PriceTest.tax", "assertEquals(119, Price.tax(100));"
	testSample(t, "src/test/java/PriceTest.java", javaSample, []string{"PriceTest.tax", "PriceTest.rows"},
		to("expectation PriceTest.tax", "119", "120"),
		to("edited PriceTest.tax", first, "assertThat(Price.tax(100)).isEqualTo(119);"),
		to("moved PriceTest.tax", "void tax", "void vat"),
		to("skipped PriceTest.tax", "@Test", "@Disabled @Test"),
		to("skipped PriceTest.tax", "@Test", "@Test(expected = AssertionError.class)"),
		to("skipped PriceTest.tax", first, "assumeTrue(false);"+first),
		to("skipped PriceTest.tax, skipped PriceTest.rows", "class", "@Disabled class"),
		to(weak, "isEqualTo(4)", "isNotNull()"),
		to(weak, first, "assertNotNull(Price.tax(100));"),
		to(weak, first, "try { "+first+" } catch (AssertionError e) {}"),
		to("weakened PriceTest.rows", "1, 2", "1"),
		to("removed PriceTest.tax", "@Test", ""),
	)
}
