// Prints the declarations that TypeScript's parser finds. Its argument is a node_modules folder with that package,
// and for components with the compiler of Vue, Svelte or Astro, which finds their blocks.
const fs = require("node:fs");
const { extname } = require("node:path");
const load = require("node:module").createRequire(process.argv[2] + "/");
const ts = load("typescript");

// Each returns a component's blocks as [name, start, end]. That of a script is its code alone.
const blocks = {
  ".vue"(source) {
    return load("@vue/compiler-dom").parse(source, { parseMode: "sfc" }).children.filter((n) => n.tag).map((n) => {
      const { start, end } = n.tag === "script" ? n.innerLoc : n.loc;
      return [n.tag, start.offset, end.offset];
    });
  },
  ".svelte"(source) {
    const { instance, module, css, fragment } = load("svelte/compiler").parse(source, { modern: true });
    const markup = fragment.nodes.filter((n) => n.type !== "Text" || n.data.trim());
    return [
      ...[instance, module].filter(Boolean).map((s) => ["script", s.content.start, s.content.end]),
      ...(css ? [["style", css.start, css.end]] : []),
      ...(markup.length ? [["template", markup[0].start, markup.at(-1).end]] : []),
    ];
  },
  ".astro"(source) { // its compiler does not tell reliably where an element ends
    const scripts = (n) => (n.type === "frontmatter" ? [n] : n.name === "script" ? n.children : (n.children ?? []).flatMap(scripts));
    return scripts(load("@astrojs/compiler/sync").parse(source, {}).ast).map(({ value }) => {
      const start = source.indexOf(value);
      return ["script", start, start + value.length];
    });
  },
};

function printDeclarations(path, source) {
  const file = ts.createSourceFile(blocks[extname(path)] ? path + ".ts" : path, source, ts.ScriptTarget.Latest, true);
  const line = (at) => file.getLineAndCharacterOfPosition(at).line + 1;
  const print = (name, node, kind = "-") => console.log([path, name, line(node.getStart()), line(node.end), kind].join("\t"));
  const visit = (node) => {
    const declarator = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
    if (ts.isParameter(declarator)) {
      if (ts.isIdentifier(node.name)) print(node.name.text, node, "p");
      if (ts.isParameterPropertyDeclaration(node, node.parent)) print(node.name.text, node);
    } else if (ts.isVariableDeclaration(declarator)) {
      if (ts.isIdentifier(node.name)) print(node.name.text, declarator.parent.declarations?.length === 1 ? declarator.parent.parent : declarator);
    } else if (ts.isExportAssignment(node) || (ts.isExpressionStatement(node) && (ts.isAssignmentExpression(node.expression) || isTestCase(node.expression)))) {
      print("", node);
    } else if (ts.isCallSignatureDeclaration(node) || ts.isConstructSignatureDeclaration(node)) {
      print("", node);
    } else if (ts.isConstructorDeclaration(node)) {
      print("constructor", node);
    } else if (ts.isDeclaration(node) && node.name && !ts.isPropertyAccessExpression(node)) {
      const name = ts.isMemberName(node.name) ? node.name.text : "";
      const owner = ts.isMethodDeclaration(node) && ts.isClassDeclaration(node.parent) ? node.parent : node;
      print(name, node, node.body && ts.isFunctionLike(node) && owner.parent === file ? "f" : ts.isTypeLiteralNode(node.parent) ? "m" : "-");
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
}

function isTestCase(node) {
  if (ts.isAwaitExpression(node)) return isTestCase(node.expression);
  return ts.isCallExpression(node) && node.arguments.length > 1 && (ts.isStringLiteralLike(node.arguments[0]) || ts.isTemplateExpression(node.arguments[0]));
}

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const source = fs.readFileSync(path, "utf8");
  const breaks = (end) => source.slice(0, end).replace(/[^\n]/g, "");
  for (const [name, start, end] of blocks[extname(path)]?.(source) ?? [["script", 0, source.length]]) {
    if (name === "script") printDeclarations(path, breaks(start) + source.slice(start, end));
    else console.log([path, name, breaks(start).length + 1, breaks(end).length + 1, "-"].join("\t"));
  }
}
