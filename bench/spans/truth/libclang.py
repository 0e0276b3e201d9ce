"""Prints the declarations that libclang finds. Its arguments are the compiler's."""
import re
import sys

from clang.cindex import CursorKind as Kind, Diagnostic, Index, TranslationUnit

DEFINE = re.compile(rb"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\\\r?\n|.)*", re.M)
LAST_MACRO = re.compile(rb"\s*[A-Z_]+\([^;]*\);")
FUNCTIONS = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.CONVERSION_FUNCTION, Kind.FUNCTION_TEMPLATE)


def visit(path, source, errors, parent, made):
    cursors = [c for c in parent.get_children() if c.location.file and c.location.file.name == path]
    for cursor, following in zip(cursors, [*cursors[1:], None]):
        try:
            kind = cursor.kind
        except ValueError:  # newer than these bindings
            continue
        if not kind.is_declaration() and kind != Kind.MACRO_DEFINITION:
            continue
        name = "" if cursor.spelling.startswith("operator") else cursor.spelling.split("<")[0]
        start, end = cursor.extent.start, cursor.extent.end
        gap = range(end.offset, following.extent.start.offset if following else parent.extent.end.offset)
        if cursor.spelling and not source.startswith((name or "operator").encode(), cursor.location.offset):
            # All that one use of a macro declares, as TEST(…) {…} does, counts as one declaration.
            first, last = made.get(cursor.location.offset, (start.line, end.line))
            made[cursor.location.offset] = min(first, start.line), max(last, end.line)
        elif kind == Kind.VAR_DECL and any(offset in gap for offset in errors):
            pass  # libclang leaves out a value that it cannot compile
        elif cursor.spelling:
            defined = kind in FUNCTIONS and source[end.offset - 1] == ord("}")
            first, last = start.line, end.line
            if kind in (Kind.VAR_DECL, Kind.FIELD_DECL):  # libclang leaves out a template's head, and a macro that expands to nothing
                first -= source[source.rfind(b"\n", 0, start.offset - start.column) + 1:start.offset].startswith(b"template <")
                last += match[0].count(b"\n") if (match := LAST_MACRO.match(source, end.offset)) else 0
            print(path, name, first, last, "f" if defined else "-", sep="\t")
        if kind not in (*FUNCTIONS, Kind.TYPE_ALIAS_TEMPLATE_DECL):
            visit(path, source, errors, cursor, made)


index = Index.create()
for path in sys.stdin.read().splitlines():
    unit = index.parse(path, sys.argv[1:], options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    errors = [d.location.offset for d in unit.diagnostics if d.severity >= Diagnostic.Error and d.location.file and d.location.file.name == path]
    made = {}
    with open(path, "rb") as file:
        source = file.read()
    visit(path, source, errors, unit.cursor, made)
    for match in DEFINE.finditer(source):  # libclang shows none in a branch that is not taken
        print(path, match[1].decode(), *(1 + source.count(b"\n", 0, at) for at in match.span()), "-", sep="\t")
    for first, last in made.values():
        print(path, "", first, last, "-", sep="\t")
