package text

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestDecodeLosesNoByte(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "\r\n", "\n", "é", "😀", "\xb0", "\x81", "\x80", "\xff\xfe", "\xfe\xff", "\xef\xbb\xbf", "a\x00", "\x00\xd8"}
	decoded := 0
	for range 5000 {
		var raw []byte
		for range rng.IntN(6) {
			raw = append(raw, pieces[rng.IntN(len(pieces))]...)
		}
		d, err := Decode(raw)
		if err != nil {
			continue
		}
		decoded++
		body, err := d.Encoding.Encode(d.Text)
		if back := append([]byte(d.Encoding.BOM()), body...); err != nil || !bytes.Equal(back, raw) {
			t.Fatalf("%q as %v came back as %q, %v", raw, d.Encoding, back, err)
		}
	}
	if decoded < 2500 {
		t.Errorf("only %d inputs were text", decoded)
	}
}

func TestCleanGivesOneTextHoweverItWasSaved(t *testing.T) {
	for _, raw := range []string{"é\nb\n", "\xef\xbb\xbfé\r\nb\r\n", "é\rb\r", "\xe9\nb\n", "\xff\xfe\xe9\x00\n\x00b\x00\n\x00", "\xfe\xff\x00\xe9\x00\n\x00b\x00\n"} {
		if got, err := Clean([]byte(raw)); err != nil || string(got) != "é\nb\n" {
			t.Errorf("Clean(%q) = %q, %v", raw, got, err)
		}
	}
}

func TestColumnsOfALongLine(t *testing.T) {
	const first = "é\n"
	line := strings.Repeat("aé€😀\xff", LongLine/3)
	d, want := Plain([]byte(first+line)), 0
	for offset := range line {
		want++
		if n, column := d.Position(len(first) + offset); n != 2 || column != want {
			t.Fatalf("offset %d is at %d:%d, want 2:%d", offset, n, column, want)
		}
	}
}

func TestLineHashesNameOneLineEach(t *testing.T) {
	d := Plain([]byte(strings.Repeat("end\n", 3000)))
	hashes, all := make([]string, d.LineCount()), d.LineHashes()
	for i := range hashes {
		if hashes[i] = all.Of(i + 1); !strings.HasPrefix(d.LineSum(i+1), hashes[i]) {
			t.Fatalf("%s does not start the sum of line %d", hashes[i], i+1)
		}
	}
	slices.Sort(hashes)
	longer := 0
	for i, hash := range hashes {
		if i > 0 && strings.HasPrefix(hash, hashes[i-1]) {
			t.Fatalf("%s also names the line of %s", hashes[i-1], hash)
		}
		if len(hash) > LineHashDigits {
			longer++
		}
	}
	if longer == 0 || longer > 300 {
		t.Errorf("%d of 3000 hashes are longer than %d digits, want about 135", longer, LineHashDigits)
	}
}

func TestParseLineRange(t *testing.T) {
	for typed, want := range map[string]string{
		"10:12": "10:12", "7": "7:7", "3-4": "3:4", "5:": "5:", ":9": "1:9", "1:2@0740AF1C": "1:2@0740af1c",
		"0:1": "bad", "3:2": "bad", "-3": "bad", "a:b": "bad", "1:2@12": "bad", "": "bad",
	} {
		r, err := ParseLineRange(typed)
		got := fmt.Sprint(r)
		if err != nil {
			got = "bad"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", typed, got, want)
		}
	}
}

func TestCommandQuotes(t *testing.T) {
	if got, want := Command("ctx", "a b", "it's", "$(x)", "", "#c", "run:ab#stdout"), `ctx 'a b' 'it'\''s' '$(x)' '' '#c' run:ab#stdout`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
