package redact

import (
	"bytes"
	"iter"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
)

const (
	keyHeader = "-----BEGIN "
	keyFooter = "-----END "
	hunkStart = "\n@@ -"

	// maxKey holds a 16,384-bit RSA key with indentation and gutters.
	maxKey = 32 << 10
	// longLine is a run of base64 that is taken for key material wherever it stands in a key's block.
	longLine = 32
	// maxArmour is how many lines, such as "Proc-Type:", may lack material in a block without a footer.
	maxArmour = 5
)

// NeedsContext reports whether src may hold a secret of several lines. If not, masking each of its lines alone masks all.
func NeedsContext(src []byte) bool {
	holds := func(marker string) bool { return bytes.Contains(src, []byte(strings.TrimLeft(marker, "-\n"))) } // a rare first byte is found faster
	return holds(keyHeader) || holds(hunkStart)
}

// privateKeys yields the lines of each PEM, OpenSSH or PGP private key. Header,
// footer, quotes, gutters and diff signs stay, so that the text keeps its form.
func privateKeys(s string) iter.Seq[[]secret] {
	return func(yield func([]secret) bool) {
		for at := range after(s, keyHeader) {
			label, _, closed := strings.Cut(s[at:min(len(s), at+64)], "-----")
			if closed && strings.Contains(label, "PRIVATE KEY") {
				if body := keyLines(s, at+len(label)+len("-----")); len(body) > 0 && !yield(body) {
					return
				}
			}
		}
		// A hunk of a diff can start below the header.
		for at := range after(s, hunkStart) {
			if at += strings.IndexByte(s[at:], '\n') + 1; opensWithKeyLine(s[at:]) && !yield(keyLines(s, at)) {
				return
			}
		}
	}
}

// after yields the offset that follows each occurrence of marker.
func after(s, marker string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; {
			i := strings.Index(s[at:], marker)
			if at += i + len(marker); i < 0 || !yield(at) {
				return
			}
		}
	}
}

// opensWithKeyLine reports whether a row of a diff holds base64 of the width that PEM or OpenSSH wrap at.
func opensWithKeyLine(s string) bool {
	s = strings.TrimLeft(s[min(1, len(s)):], " \t\"'")
	n := skip(s, 0, base64)
	return (n == 64 || n == 70) && mixes(s[:n], alnum)
}

// keyLines finds the material from start to the footer. Code that only names
// the header, and text that was cut before the footer, end where base64 does.
func keyLines(s string, start int) []secret {
	block := s[start:min(len(s), start+maxKey)]
	block, _, _ = strings.Cut(block, keyHeader)
	block, _, closed := strings.Cut(block, keyFooter)
	var body, short []secret
	barren, words := 0, 0 // lines since the last material, and runs that are none
	for line := range strings.Lines(block) {
		barren++
		for _, run := range base64Runs(line) {
			found := secret{text.Span{Start: start + run.Start, End: start + run.End}, "private-key"}
			switch {
			case run.Len() >= longLine && (closed || run.Len() >= 2*longLine || mixes(line[run.Start:run.End], alnum)),
				len(body) > 0 && barren <= 1 && alone(line, run, "\"'`"),
				len(body) > 0 && barren == 0 && closed && line[run.End:] == " ": // line breaks became spaces
				body, barren = append(body, found), 0
			case alone(line, run, ""):
				short = append(short, found)
			default:
				words++
			}
		}
		if !closed && barren > maxArmour {
			break
		}
		start += len(line)
	}
	if closed && words == 0 && len(body) == 0 {
		return short
	}
	return body
}

// base64Runs splits a line into runs of base64, leaving out its gutter, its diff sign and escapes.
func base64Runs(line string) []text.Span {
	var runs []text.Span
	for i := gutter(line); i < len(line); i++ {
		if line[i] == '\\' {
			for i < len(line) && line[i] == '\\' {
				i++
			}
			continue
		}
		end := skip(line, i, base64)
		if strings.Trim(line[i:end], "+/") != "" {
			runs = append(runs, text.Span{Start: i, End: end})
		}
		i = max(i, end-1)
	}
	return runs
}

// gutter returns the length of the "12:a3f2|" or of the diff sign that line starts with.
func gutter(line string) int {
	rest := strings.TrimLeft(line, " 0123456789abcdef:")
	switch {
	case strings.HasPrefix(rest, "|"):
		return len(line) - len(rest) + 1
	case line[0] == '+' || line[0] == '-':
		return 1
	}
	return 0
}

// alone reports whether run is a line of its own: a real one, one between \n
// escapes, or one between any of the quotes.
func alone(line string, run text.Span, quotes string) bool {
	before := strings.TrimLeft(line[gutter(line):run.Start], " \t")
	rest := strings.TrimRight(line[run.End:], "\r\n")
	opens := before == "" || strings.HasSuffix(before, `\n`) || strings.ContainsAny(before[len(before)-1:], quotes)
	return opens && (rest == "" || strings.ContainsAny(rest[:1], quotes+`\`))
}
