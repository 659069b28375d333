// Prints the table of calls (see table.py) of the Java files named on stdin, by javac.
// Libraries come from CLASSPATH; what needs a missing one is left unresolved.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.Pattern;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.ToolProvider;

class Calls extends TreePathScanner<Void, Void> {
  record Call(String site, Element method) {}

  final Trees trees;
  final Map<Element, String> definitions = new HashMap<>();
  final List<Call> calls = new ArrayList<>();
  CompilationUnitTree unit;
  String path;
  String text;

  Calls(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] arguments) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var names = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromStrings(names);
    var options = List.of("-proc:none", "-encoding", "UTF-8", "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, files);
    var units = task.parse();
    task.analyze();
    var scanner = new Calls(Trees.instance(task));
    for (var unit : units) {
      scanner.read(unit);
    }
    for (var call : scanner.calls) {
      var target = call.method == null ? "?" : scanner.definitions.getOrDefault(call.method, "-");
      System.out.println("call\t" + call.site + "\t" + target);
    }
  }

  void read(CompilationUnitTree next) throws IOException {
    unit = next;
    path = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri())).toString();
    text = unit.getSourceFile().getCharContent(true).toString();
    System.out.println("file\t" + path);
    scan(unit, null);
  }

  @Override
  public Void visitMethod(MethodTree method, Void nothing) {
    if (method.getReturnType() != null) {
      var name = Pattern.compile(Pattern.quote(method.getName().toString())).matcher(text);
      if (name.find((int) Math.max(0, end(method.getReturnType())))) {
        definitions.put(trees.getElement(getCurrentPath()), place(name.start(), method.getName()));
      }
    }
    return super.visitMethod(method, nothing);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
    var callee = call.getMethodSelect();
    var name = callee instanceof MemberSelectTree it ? it.getIdentifier() : ((IdentifierTree) callee).getName();
    var method = trees.getElement(new TreePath(getCurrentPath(), callee));
    // An argument of an unknown type fits any overload.
    var isSound = method instanceof ExecutableElement && call.getArguments().stream().allMatch(this::hasType);
    if (end(callee) > 0) {
      calls.add(new Call(place(end(callee) - 1, name), isSound ? method : null));
    }
    return super.visitMethodInvocation(call, nothing);
  }

  boolean hasType(Tree argument) {
    var type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
    return type != null && type.getKind() != TypeKind.ERROR;
  }

  long end(Tree tree) {
    return trees.getSourcePositions().getEndPosition(unit, tree);
  }

  String place(long offset, Name name) {
    return path + "\t" + unit.getLineMap().getLineNumber(offset) + "\t" + name;
  }
}
