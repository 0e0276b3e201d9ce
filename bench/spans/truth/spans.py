"""Prints the declarations that Python's own parser finds."""
import ast
import sys

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def last_line(node, lines):
    """Adds the comments that end a block, which ast leaves out: those below it that are indented further than its head."""
    last = node.end_lineno
    for number in range(last + 1, len(lines) + 1):
        line = lines[number - 1]
        code = line.lstrip()
        if code.startswith(b"#") and len(line) - len(code) > node.col_offset:
            last = number
        elif code:
            break
    return last


def visit(path, lines, node, local):
    for child in ast.iter_child_nodes(node):
        names = []
        if isinstance(child, (*FUNCTIONS, ast.ClassDef)):
            names = [child.name]
        elif isinstance(child, (ast.Assign, ast.AnnAssign, ast.TypeAlias)):
            names = [n.id for n in ast.walk(child) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        function = isinstance(child, FUNCTIONS)
        for name in names:
            last = last_line(child, lines) if hasattr(child, "body") else child.end_lineno
            print(path, name, child.lineno, last, "f" if function and not local else "-", sep="\t")
        visit(path, lines, child, local or function)


for path in sys.stdin.read().splitlines():
    with open(path, "rb") as file:
        source = file.read()
    try:
        visit(path, source.splitlines(), ast.parse(source), False)
    except SyntaxError:
        pass
