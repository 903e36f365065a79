import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.*;
import jdk.jfr.consumer.*;

/**
 * Lists the events behind each profile, as the JDK's own reader sees them. Usage: java Samples.java CHUNK...
 *
 * A line is either a collapsed stack, numbered from 0 in order of appearance, or an event:
 * type, start (nanoseconds after the first chunk's), duration, weight, stack number and thread, between tabs.
 */
public class Samples {
    /** The field that weighs each type; "" counts events. */
    static final Map<String, String> WEIGHTS = new HashMap<>(Map.of(
        "jdk.CPUTimeSample", "samplingPeriod",
        "jdk.ObjectAllocationSample", "weight",
        "jdk.ObjectAllocationInNewTLAB", "tlabSize",
        "jdk.ObjectAllocationOutsideTLAB", "allocationSize"));
    static {
        for (String type : "ExecutionSample NativeMethodSample JavaExceptionThrow JavaErrorThrow OldObjectSample".split(" ")) {
            WEIGHTS.put("jdk." + type, "");
        }
        for (String type : "JavaMonitorEnter JavaMonitorWait ThreadPark ThreadSleep FileRead FileWrite FileForce SocketRead SocketWrite SafepointLatency".split(" ")) {
            WEIGHTS.put("jdk." + type, "duration");
        }
    }

    static String collapse(RecordedStackTrace stack) {
        if (stack == null || stack.getFrames().isEmpty()) return "[no stack]";
        Deque<String> names = new ArrayDeque<>();
        for (RecordedFrame frame : stack.getFrames()) {
            RecordedMethod method = frame.getMethod();
            // RecordedClass.getName would rewrite the names of hidden classes.
            String name = method == null ? "[unknown]" : method.getType().getString("name") + "." + method.getName();
            names.addFirst(name.replace('/', '.').replaceAll("[;\t\r\n]", "_"));
        }
        return String.join(";", names);
    }

    static long weight(RecordedEvent event, String field) {
        if (field.isEmpty()) return 1;
        boolean isTime = field.equals("duration") || field.equals("samplingPeriod");
        return isTime ? event.getDuration(field).toNanos() : event.getLong(field);
    }

    static String threadName(RecordedEvent event) {
        RecordedThread thread = event.hasField("sampledThread") ? event.getThread("sampledThread") : event.getThread();
        if (thread == null) return "";
        return Objects.requireNonNullElse(thread.getJavaName(), Objects.toString(thread.getOSName(), ""));
    }

    public static void main(String[] chunks) throws IOException {
        long origin;
        try (RandomAccessFile first = new RandomAccessFile(chunks[0], "r")) {
            first.seek(32);
            origin = first.readLong();
        }
        Map<String, Integer> stacks = new HashMap<>();
        try (PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8)) {
            for (String chunk : chunks) {
                for (RecordedEvent event : RecordingFile.readAllEvents(Path.of(chunk))) {
                    String type = event.getEventType().getName(), field = WEIGHTS.get(type);
                    if (field == null) continue;
                    String stack = collapse(event.getStackTrace());
                    if (stacks.putIfAbsent(stack, stacks.size()) == null) out.print(stack + "\n");
                    Instant start = event.getStartTime();
                    out.printf("%s\t%d\t%d\t%d\t%d\t%s\n", type, start.getEpochSecond() * 1_000_000_000L + start.getNano() - origin,
                        event.getDuration().toNanos(), weight(event, field), stacks.get(stack), threadName(event));
                }
            }
        }
    }
}
