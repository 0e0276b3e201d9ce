"""Prints the declarations that Python's own parser finds."""
import ast
import json
import re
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


def print_parameters(path, node):
    positional = [*node.posonlyargs, *node.args]
    defaults = dict([*zip(reversed(positional), reversed(node.defaults)), *zip(node.kwonlyargs, node.kw_defaults)])
    for arg in filter(None, [*positional, node.vararg, *node.kwonlyargs, node.kwarg]):
        print(path, arg.arg, arg.lineno, (defaults.get(arg) or arg).end_lineno, "p", sep="\t")


def visit(path, lines, node, local):
    for child in ast.iter_child_nodes(node):
        names = []
        if isinstance(child, (*FUNCTIONS, ast.ClassDef)):
            names = [child.name]
        elif isinstance(child, (ast.Assign, ast.AnnAssign, ast.TypeAlias)):
            stored = [n for n in ast.walk(child) if isinstance(n, (ast.Name, ast.Attribute)) and isinstance(n.ctx, ast.Store)]
            names = [n.id if isinstance(n, ast.Name) else n.attr for n in stored]
        elif isinstance(child, ast.arguments):
            print_parameters(path, child)
        function = isinstance(child, FUNCTIONS)
        for name in names:
            last = last_line(child, lines) if hasattr(child, "body") else child.end_lineno
            print(path, name, child.lineno, last, "f" if function and not local else "-", sep="\t")
        visit(path, lines, child, local or function)


def cells(notebook):
    """Yields each cell's source at the lines that it has in the JSON, as Jupyter writes that: one string a line."""
    for match in re.finditer(rb'^ *"source": \[\n(.*?)\n *\],?$', notebook, re.M | re.S):
        lines = json.loads(b"[" + match[1] + b"]")
        code = "".join(re.sub(r"^(\s*)[%!].*", r"\1pass", line) for line in lines)
        yield b"\n" * notebook.count(b"\n", 0, match.start(1)) + code.encode()


for path in sys.stdin.read().splitlines():
    with open(path, "rb") as file:
        content = file.read()
    for source in cells(content) if path.endswith(".ipynb") else [content]:
        try:
            visit(path, source.splitlines(), ast.parse(source), False)
        except SyntaxError:
            pass
