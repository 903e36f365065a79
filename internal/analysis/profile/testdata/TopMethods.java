import java.nio.file.*;
import java.util.*;
import jdk.jfr.consumer.*;

/**
 * Prints, for each event type with stacks in each recording, the method that most events end in.
 * corpus-top-methods.tsv is its output on JDK 25 for the public recordings, unpacked:
 * java TopMethods.java *.jfr
 */
public class TopMethods {
    public static void main(String[] files) {
        for (String file : files) {
            Map<String, Map<String, Long>> byType = new TreeMap<>();
            try (RecordingFile events = new RecordingFile(Path.of(file))) {
                while (events.hasMoreEvents()) {
                    RecordedEvent event = events.readEvent();
                    RecordedStackTrace stack = event.hasField("stackTrace") ? event.getStackTrace() : null;
                    if (stack != null && !stack.getFrames().isEmpty()) {
                        byType.computeIfAbsent(event.getEventType().getName(), type -> new TreeMap<>()).merge(innermost(stack), 1L, Long::sum);
                    }
                }
            } catch (Exception | InternalError unreadable) {
                continue;
            }
            byType.forEach((type, counts) -> {
                var top = Collections.max(counts.entrySet(), Map.Entry.comparingByValue());
                System.out.println(String.join("\t", Path.of(file).getFileName().toString(), type, top.getKey(), top.getValue().toString()));
            });
        }
    }

    static String innermost(RecordedStackTrace stack) {
        for (RecordedFrame frame : stack.getFrames()) {
            RecordedMethod method = frame.getMethod();
            if (method == null) {
                return "[unknown]";
            }
            String type = method.getType() == null ? "" : String.valueOf(method.getType().getName());
            if (!type.contains("$$Lambda") && !type.contains("LambdaForm$") && !type.endsWith("Handle$Holder")) {
                boolean java = !type.isEmpty() && !type.contains(".so") && !method.getDescriptor().endsWith(")L;");
                return java ? type + "." + method.getName() : method.getName();
            }
        }
        return "[hidden]";
    }
}
