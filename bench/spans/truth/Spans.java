// Prints the declarations that javac's parser finds.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import javax.tools.*;

class Spans {
    public static void main(String[] args) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        String[] paths = new BufferedReader(new InputStreamReader(System.in)).lines().toArray(String[]::new);
        var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjects(paths);
        JavacTask task = (JavacTask) compiler.getTask(null, null, null, null, null, files);
        SourcePositions positions = Trees.instance(task).getSourcePositions();
        for (CompilationUnitTree unit : task.parse()) {
            new TreePathScanner<Void, Void>() {
                @Override
                public Void scan(Tree tree, Void unused) {
                    print(unit, positions, tree, getCurrentPath());
                    return super.scan(tree, unused);
                }
            }.scan(new TreePath(unit), null);
        }
    }

    static boolean isLocal(TreePath path) {
        return path.getParentPath() != null && (!(path.getLeaf() instanceof ClassTree) || isLocal(path.getParentPath()));
    }

    static void print(CompilationUnitTree unit, SourcePositions positions, Tree tree, TreePath parent) {
        String name, kind = "-";
        if (tree instanceof ClassTree type && !type.getSimpleName().isEmpty()) {
            name = type.getSimpleName().toString();
        } else if (tree instanceof MethodTree method) {
            name = method.getName().toString().replace("<init>", ((ClassTree) parent.getLeaf()).getSimpleName());
            kind = isLocal(parent) ? "-" : "f";
        } else if (tree instanceof VariableTree variable) {
            name = variable.getName().toString();
            kind = parent.getLeaf() instanceof MethodTree || parent.getLeaf() instanceof LambdaExpressionTree ? "p" : "-";
        } else {
            return;
        }
        LineMap lines = unit.getLineMap();
        long first = lines.getLineNumber(positions.getStartPosition(unit, tree));
        long last = lines.getLineNumber(Math.max(0, positions.getEndPosition(unit, tree) - 1));
        System.out.println(unit.getSourceFile().getName() + "\t" + name + "\t" + first + "\t" + last + "\t" + kind);
    }
}
