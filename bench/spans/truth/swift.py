"""Prints Swift's declarations as its brackets and line ends bound them. It stands in where Swift's own parser does not install."""
import re
import sys

TOKEN = re.compile(r'//.*|/\*|#*"(?:"")?|[#@]?\w+|`\w+`|\S')
KEYWORDS = {"func", "init", "deinit", "subscript", "class", "struct", "enum", "protocol", "actor", "extension", "typealias", "associatedtype", "var", "let", "case"}


def scan(source, at, tokens, nested=False):
    """Adds (text, start, end) for each token. A string is one. Returns where the text, or a nested interpolation, ends."""
    depth = 0
    while match := TOKEN.search(source, at):
        text, at = match[0], match.end()
        if text == "/*":
            at = comment_end(source, at)
        elif not text.startswith("//"):
            if text.endswith('"'):
                at = string_end(source, at, text.lstrip("#"), "#" * text.count("#"))
            depth += (text == "(") - (text == ")")
            if nested and depth < 0:
                break
            tokens.append((text, match.start(), at))
    return at


def comment_end(source, at):
    while (match := re.compile(r"/\*|\*/").search(source, at))[0] == "/*":
        at = comment_end(source, match.end())
    return match.end()


def string_end(source, at, quotes, hashes):
    while not source.startswith(quotes + hashes, at):
        if source.startswith(f"\\{hashes}(", at):
            at = scan(source, at + len(hashes) + 2, [], nested=True)
        else:
            at += 1 + source.startswith("\\" + hashes, at) * (len(hashes) + 1)
    return at + len(quotes + hashes)


def end_of(source, tokens, first):
    """A declaration ends at the first line end outside brackets that neither side continues."""
    depth = 0
    for (text, _, end), (following, start, _) in zip(tokens[first:], tokens[first + 1:]):
        depth += (text in "([{") - (text in ")]}")
        continued = text in (*"=,:&|+.", "where") or following in (*"{.-+&|?:=", "where", "throws", "async")
        if depth == 0 and (following in "};" or "\n" in source[end:start] and not continued):
            return end
    return tokens[-1][2]


for path in sys.stdin.read().splitlines():
    with open(path, encoding="utf-8") as file:
        source, tokens = file.read(), []
    scan(source, 0, tokens)
    for i, (text, start, _) in enumerate(tokens[:-1]):
        if text in KEYWORDS and (i == 0 or tokens[i - 1][0] != ".") and tokens[i + 1][0] != ":":
            name = text if text in ("init", "deinit", "subscript") else tokens[i + 1][0].strip("`")
            lines = (1 + source.count("\n", 0, at) for at in (start, end_of(source, tokens, i)))
            print(path, name if name.isidentifier() and text not in ("extension", "case") else "", *lines, "-", sep="\t")
