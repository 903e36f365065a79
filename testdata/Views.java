import java.util.*;

/** Prints several views of "jfr view" from one JVM, each after a line with its name: Views FILE NAME... */
public class Views {
    public static void main(String[] args) throws Exception {
        // The tool's own main method would end the JVM after the first.
        Class<?> view = Class.forName("jdk.jfr.internal.tool.View");
        var create = view.getDeclaredConstructor();
        var execute = view.getMethod("execute", Deque.class);
        create.setAccessible(true);
        execute.setAccessible(true);
        for (int i = 1; i < args.length; i++) {
            System.out.println("# " + args[i]);
            execute.invoke(create.newInstance(), new ArrayDeque<>(List.of("--width", "400", args[i], args[0])));
        }
    }
}
