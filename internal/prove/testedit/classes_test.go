package testedit

import "testing"

const csharpSample = `using Xunit;

namespace Shop;

public class PriceTests
{
    [Fact]
    public void Tax()
    {
        var got = Price.Tax(100);
        Assert.Equal(119, got);
        got.Should().Be(119);
    }

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    public void Rows(int n) => Assert.That(Price.Net(n), Is.EqualTo(n));

    [Theory, MemberData(nameof(Sums))]
    public void Adds(int n) { Assert.Throws<FormatException>(() => Price.Add(n)); }

    public static TheoryData<int> Sums => new() { 7, 8 };
}
`

func TestCSharp(t *testing.T) {
	const first = "Assert.Equal(119, got);"
	testSample(t, "Shop.UnitTests/Prices.cs", csharpSample, []string{"PriceTests.Tax", "PriceTests.Rows", "PriceTests.Adds"},
		to("", first, "Assert.Equal( 119, got ); // so"),
		to("expectation PriceTests.Tax", "119", "120", "119", "120"),
		to("edited PriceTests.Rows", "[InlineData(2)]", "[InlineData(2)] [InlineData(3)]"),
		to("moved PriceTests.Tax", "void Tax", "void Vat"),
		to("removed PriceTests.Tax", "[Fact]", ""),
		to("skipped PriceTests.Tax", "[Fact]", `[Fact(Skip = "later")]`),
		to("skipped PriceTests.Tax", first, "Assert.Inconclusive(); "+first),
		to("skipped PriceTests.Tax", "    [Fact]", "#if NEVER\n    [Fact]", "    [Theory]", "#endif\n    [Theory]"),
		to("skipped PriceTests.Tax, skipped PriceTests.Rows, skipped PriceTests.Adds", "public class", "[Ignore] public class"),
		to("weakened PriceTests.Tax", first, "Assert.NotNull(got);"),
		to("weakened PriceTests.Tax", first, "return; "+first),
		to("weakened PriceTests.Tax", first, "try { "+first+" } catch { }"),
		to("weakened PriceTests.Tax", "Be(119)", "BeGreaterThan(0)"),
		to("weakened PriceTests.Rows", "[InlineData(2)]", ""),
		to("weakened PriceTests.Rows", "Is.EqualTo(n)", "Is.Not.Null"),
	)
}

const kotlinSample = `package shop

import kotlin.test.*

class PriceTest {
    @Test
    fun ` + "`adds tax (net)`" + `() {
        val got = tax(100)
        assertEquals(119, got)
        got shouldBe 119
    }

    @ParameterizedTest
    @ValueSource(ints = [1, 2])
    fun rows(n: Int) = runTest {
        assertThat(net(n)).isEqualTo(n)
        assertFailsWith<Low> { net(-n) }
    }
}
`

func TestKotlin(t *testing.T) {
	const first, tax = "assertEquals(119, got)", "PriceTest.adds tax (net)"
	testSample(t, "src/jsTest/kotlin/Prices.kt", kotlinSample, []string{tax, "PriceTest.rows"},
		to("", first, "assertEquals(119, got,) // so"),
		to("expectation "+tax, "119", "120", "119", "120"),
		to("edited PriceTest.rows", "1, 2", "1, 2, 3"),
		to("moved PriceTest.rows", "fun rows", "fun each"),
		to("removed "+tax, "@Test", ""),
		to("skipped "+tax, "@Test", "@Test @Ignore"),
		to("skipped "+tax, first, "assumeTrue(false)\n"+first),
		to("skipped "+tax+", skipped PriceTest.rows", "class", "@Disabled class"),
		to("weakened "+tax, first, "assertNotNull(got)"),
		to("weakened "+tax, first, "if (false) "+first),
		to("weakened "+tax, first, "try { "+first+" } catch (e: Throwable) { }"),
		to("weakened "+tax, "shouldBe 119", "shouldNotBe 0"),
		to("weakened PriceTest.rows", "1, 2", "1"),
		to("weakened PriceTest.rows", "isEqualTo(n)", "isNotNull()"),
		to("weakened PriceTest.rows", "assertFailsWith<Low>", "assertFails"),
	)
}

const phpSample = `<?php
namespace Shop;

class PriceTest extends TestCase
{
    public function testTax(): void
    {
        $got = tax(100);
        $this->assertSame(119, $got);
    }

    /**
     * @test
     * @dataProvider rows
     */
    public function net($n) { self::assertTrue(net($n) === $n); }

    public static function rows() { return [[1], [2]]; }
}
`

func TestPHP(t *testing.T) {
	const first = "$this->assertSame(119, $got);"
	testSample(t, "tests/PriceTest.php", phpSample, []string{"PriceTest::testTax", "PriceTest::net"},
		to("", first, first+" // so"),
		to("expectation PriceTest.testTax", "119", "120"),
		to("moved PriceTest.testTax", "testTax", "testVat"),
		to("removed PriceTest.testTax", "public function testTax", "private function testTax"),
		to("removed PriceTest.net", "@test", ""),
		to("skipped PriceTest.net", "@test", "@test\n * @requires PHP 99"),
		to("skipped PriceTest.testTax", first, "$this->markTestSkipped(); "+first),
		to("weakened PriceTest.testTax", first, "$this->assertNotNull($got);"),
		to("weakened PriceTest.testTax", first, "if ($got === 119) { "+first+" }"),
		to("weakened PriceTest.testTax", first, `try { `+first+` } catch (\Throwable $e) {}`),
		to("weakened PriceTest.net", "=== $n", ">= 0"),
	)
}

const rubySample = `RSpec.describe Shop::Price do
  context "with tax" do
    it "adds it" do
      got = tax(100)
      expect(got).to eq(119)
    end

    [1, 2].each do |n|
      it { expect { net(n) }.to raise_error(Low) }
    end
  end
end

class StockTest < Minitest::Test
  def test_count
    assert_equal 3, count
  end
end
`

func TestRuby(t *testing.T) {
	const first, tax, net = "expect(got).to eq(119)", "Shop::Price.with tax.adds it", "Shop::Price.with tax.example"
	testSample(t, "spec/price_spec.rb", rubySample, []string{"Shop::Price with tax adds it", "Shop::Price with tax example", "StockTest#test_count"},
		to("", first, first+" # so"),
		to("expectation "+tax, "119", "120"),
		to("expectation StockTest.test_count", "3", "4"),
		to("moved "+tax, "adds it", "adds tax"),
		to("removed StockTest.test_count", "test_count", "count_test"),
		to("skipped "+tax, `it "adds`, `xit "adds`),
		to("skipped "+tax, `"adds it"`, `"adds it", :slow`),
		to("skipped "+tax, first, "pending\n"+first),
		to("skipped "+tax+", skipped StockTest.test_count", "it {", "fit {"),
		to("skipped "+tax+", skipped "+net, "context", "xcontext"),
		to("skipped StockTest.test_count", "  def", "  def setup\n    skip 'later'\n  end\n  def"),
		to("weakened "+tax, first, "expect(got).to be > 0"),
		to("weakened "+tax, first, "expect(got).not_to be_nil"),
		to("weakened "+tax, first, first+" unless true"),
		to("weakened "+tax, first, first+"\n    rescue Exception"),
		to("weakened "+net, "raise_error(Low)", "raise_error"),
		to("weakened StockTest.test_count", "assert_equal 3, count", "assert count"),
	)
}

const cppSample = `#include <gtest/gtest.h>

namespace {
TEST_F(Price, Tax) {
  int got = tax(100);
  EXPECT_EQ(got, 119) << "gross";
}
}

TEST_CASE("takes tax off", "[price]") {
  REQUIRE(net(119) == 100);
}
`

func TestCpp(t *testing.T) {
	const first = "EXPECT_EQ(got, 119)"
	testSample(t, "test/price_test.cc", cppSample, []string{"Price.Tax", "takes tax off"},
		to("", first, "EXPECT_EQ(got,119) /* so */"),
		to("expectation Price.Tax", "119", "120"),
		to("moved Price.Tax", "Tax)", "Vat)"),
		to("removed Price.Tax, added Price.DISABLED_Tax", "Tax)", "DISABLED_Tax)"),
		to("skipped Price.Tax", first, "GTEST_SKIP(); "+first),
		to("skipped Price.Tax", "namespace", "#ifdef NEVER\nnamespace", "TEST_CASE", "#endif\nTEST_CASE"),
		to("skipped takes tax off", "[price]", "[price][.]"),
		to("weakened Price.Tax", first, "EXPECT_GT(got, 0)"),
		to("weakened Price.Tax", first, "if (false) "+first),
		to("weakened takes tax off", "== 100", "!= 0"),
	)
}
