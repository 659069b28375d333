// Prints the table of calls (see table.py) of the Go module in the current folder, by go/types.
// Dependencies come from GOPATH; what needs a missing one is left unresolved.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type module struct {
	name     string
	files    *token.FileSet
	standard types.Importer
	packages map[string]*types.Package
}

func main() {
	manifest, err := os.ReadFile("go.mod")
	must(err)
	build.Default.CgoEnabled = false
	files := token.NewFileSet()
	standard := importer.ForCompiler(files, "source", nil)
	m := module{strings.Fields(string(manifest))[1], files, standard, map[string]*types.Package{}}
	must(filepath.WalkDir(".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			m.report(folder, slices.Concat(found.GoFiles, found.TestGoFiles))
			m.report(folder, found.XTestGoFiles)
		}
		return nil
	}))
}

func (m module) Import(path string) (*types.Package, error) {
	inside, isOurs := strings.CutPrefix(path, m.name)
	if !isOurs {
		return m.standard.Import(path)
	}
	if m.packages[path] == nil {
		found, err := build.ImportDir("."+inside, 0)
		must(err)
		m.packages[path], _ = m.check("."+inside, found.GoFiles, nil)
	}
	return m.packages[path], nil
}

func (m module) check(folder string, names []string, info *types.Info) (*types.Package, []*ast.File) {
	var trees []*ast.File
	for _, name := range names {
		tree, err := parser.ParseFile(m.files, filepath.Join(folder, name), nil, 0)
		must(err)
		trees = append(trees, tree)
	}
	config := types.Config{Importer: m, Error: func(error) {}}
	checked, _ := config.Check(filepath.Join(m.name, folder), m.files, trees, info)
	return checked, trees
}

func (m module) report(folder string, names []string) {
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, trees := m.check(folder, names, &info)
	for _, tree := range trees {
		fmt.Printf("file\t%s\n", m.files.Position(tree.Pos()).Filename)
		for node := range ast.Preorder(tree) {
			if call, ok := node.(*ast.CallExpr); ok {
				if name := calledName(call.Fun); name != nil {
					at := m.files.Position(name.Pos())
					fmt.Printf("call\t%s\t%d\t%s\t%s\n", at.Filename, at.Line, name.Name, m.target(info.Uses[name]))
				}
			}
		}
	}
}

func (m module) target(object types.Object) string {
	if object == nil {
		return "?"
	}
	at := m.files.Position(object.Pos())
	if _, ok := object.(*types.Func); !ok || !at.IsValid() || filepath.IsAbs(at.Filename) {
		return "-"
	}
	return fmt.Sprintf("%s\t%d\t%s", at.Filename, at.Line, object.Name())
}

func calledName(callee ast.Expr) *ast.Ident {
	switch it := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return it
	case *ast.SelectorExpr:
		return it.Sel
	case *ast.IndexExpr:
		return calledName(it.X)
	case *ast.IndexListExpr:
		return calledName(it.X)
	}
	return nil
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
