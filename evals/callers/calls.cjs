// Prints the table of calls (see table.py) of the TypeScript files named on stdin, by the compiler.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const names = fs.readFileSync(0, "utf8").split("\n").filter(Boolean);
const program = ts.createProgram(names, {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  types: ["node", "vitest/globals"],
});
const checker = program.getTypeChecker();
const files = new Set(names.map((name) => program.getSourceFile(name)));
const relative = (file) => path.relative(".", file.fileName);

function place(name) {
  const file = name.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(name.getStart()).line + 1;
  return `${relative(file)}\t${line}\t${name.text}`;
}

function isFunction(node) {
  const holdsOne =
    (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) &&
    node.initializer &&
    (ts.isArrowFunction(node.initializer) || ts.isFunctionExpression(node.initializer));
  const isOne = ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node);
  return (holdsOne || isOne) && node.name && ts.isMemberName(node.name);
}

function calledName(node) {
  const isTag = ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText());
  let callee = isTag ? node.tagName : ts.isTaggedTemplateExpression(node) ? node.tag : undefined;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) callee = node.expression;
  while (callee && (ts.isNonNullExpression(callee) || ts.isParenthesizedExpression(callee))) {
    callee = callee.expression;
  }
  if (callee && ts.isPropertyAccessExpression(callee)) callee = callee.name;
  return callee && ts.isMemberName(callee) ? callee : undefined;
}

function targets(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  // The compiler stops at `{ f }`, which only passes on a function defined elsewhere.
  const passesOn = (it) => ts.isBindingElement(it) || ts.isShorthandPropertyAssignment(it);
  if (!declarations.length || declarations.some(passesOn)) return ["?"];
  // Overload signatures and their implementation are one function, placed at the last of them.
  const ours = declarations.filter((it) => isFunction(it) && files.has(it.getSourceFile()));
  const last = new Map(ours.map((it) => [it.parent, place(it.name)]));
  return last.size ? [...last.values()] : ["-"];
}

const calls = [];
const wanted = new Set();
function visit(node) {
  if (isFunction(node) || ts.isImportSpecifier(node) || (ts.isImportClause(node) && node.name)) {
    wanted.add(node.name.text);
  }
  if (ts.isExportSpecifier(node)) wanted.add(node.name.text);
  const name = calledName(node);
  if (name) calls.push(name);
  ts.forEachChild(node, visit);
}
files.forEach(visit);

const rows = [...files].map((file) => `file\t${relative(file)}`);
for (const name of calls.filter((it) => wanted.has(it.text))) {
  rows.push(...targets(name).map((target) => `call\t${place(name)}\t${target}`));
}
console.log(rows.join("\n"));
