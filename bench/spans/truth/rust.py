"""Prints the items, fields, variants, parameters and locals that rustc's parser finds, from its dump of the syntax tree."""
import os
import re
import subprocess
import sys

ITEM = re.compile(r"^( *)(Item|FieldDef|Variant|Param|Local) \{$")
SPAN = re.compile(r":(\d+):\d+: (\d+):\d+ \(#0\),$")
NAME = re.compile(r"^ *(?:ident: )?(?:r#)?(\w+)#0,$")

for path in sys.stdin.read().splitlines():
    command = ["rustc", "--edition=2021", "-Zunpretty=ast-tree", path]
    dump = subprocess.run(command, env={**os.environ, "RUSTC_BOOTSTRAP": "1"}, capture_output=True, text=True).stdout
    items = []
    for line in dump.splitlines():
        if match := ITEM.match(line):
            items.append({"fields": match[1] + "    ", "node": match[2]})
        elif not items:
            continue
        elif line.startswith((item := items[-1])["fields"] + "span:") and (match := SPAN.search(line)):
            item["span"] = match.groups()
        elif line.startswith(item["fields"] + "kind:"):
            item["kind"] = line.split()[1].rstrip("(")
        elif "kind" in item and (match := NAME.match(line)):
            item.setdefault("name", match[1])
        elif not line.startswith(item["fields"]):
            items.pop()
            if item["node"] != "Item":
                print(path, "", *item["span"], "p" if item["node"] == "Param" else "-", sep="\t")
            elif "name" in item and "span" in item and item["kind"] not in ("Impl", "Use", "MacCall"):
                local = any(outer.get("kind") in ("Fn", "Const", "Static") for outer in items)
                print(path, item["name"], *item["span"], "f" if item["kind"] == "Fn" and not local else "-", sep="\t")
