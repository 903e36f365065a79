import java.io.*;
import java.lang.reflect.Proxy;
import java.net.*;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Faults for the findings to name. Usage: java Faults MODE
 *
 * heap    fills the heap with live data, and then allocates huge arrays in loadReport.
 * pause   fills the heap with live data that lies scattered, for a full collection to compact.
 * waits   reads the pipe "feed" and a socket that answer late, writes "audit.log" a few bytes at a
 *         time, starts a thread per task, and queues on a ReentrantLock in reserve.
 * code    spins in checksum with no safepoint poll while another thread asks for a collection,
 *         computes at the end of a deep stack, and defines classes until metaspace runs out.
 */
public class Faults {
    static final class Link { Link next; long a, b; }

    static final ReentrantLock seats = new ReentrantLock();
    static volatile long sink;
    static volatile Object kept;

    interface Job { void run() throws Exception; }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(() -> {
            try { job.run(); } catch (Exception e) { throw new IllegalStateException(e); }
        }, name);
        thread.start();
        return thread;
    }

    static void repeat(int seconds, Job job) throws Exception {
        for (long end = System.nanoTime() + seconds * 1_000_000_000L; System.nanoTime() < end; ) job.run();
    }

    static void loadReport() { kept = new byte[12 << 20]; }

    static Link[] scatter(int links) {
        Link[] chains = new Link[4096];
        Random random = new Random(1);
        for (int i = 0; i < links; i++) {
            Link link = new Link();
            int chain = random.nextInt(chains.length);
            link.next = chains[chain];
            chains[chain] = link;
        }
        return chains;
    }

    static void heap() throws Exception {
        Link[] chains = scatter(5_000_000);
        repeat(5, () -> { loadReport(); Thread.sleep(2); });
        sink = chains.length;
    }

    static void reserve() throws Exception {
        seats.lock();
        try { Thread.sleep(120); } finally { seats.unlock(); }
        Thread.sleep(5);
    }

    static void answerLate(OutputStream out) throws Exception {
        try (out) {
            for (int i = 0; i < 3; i++) { Thread.sleep(1300); out.write(1); }
        }
    }

    static void readAll(InputStream in) throws Exception {
        try (in) { while (in.read() >= 0) sink++; }
    }

    static void queryStock(int port) throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            for (int i = 0; i < 3; i++) { socket.getOutputStream().write(1); sink += socket.getInputStream().read(); }
        }
    }

    static void writeAudit() throws Exception {
        try (OutputStream log = new FileOutputStream("audit.log")) {
            for (int i = 0; i < 6000; i++) log.write(new byte[8]);
        }
    }

    static void waits() throws Exception {
        // Below the ephemeral ports, as a database's is.
        ServerSocket server = new ServerSocket(25432, 2, InetAddress.getLoopbackAddress());
        for (int i = 0; i < 2; i++) {
            start("stock-server-" + i, () -> answerLate(server.accept().getOutputStream()));
            start("stock-client-" + i, () -> queryStock(server.getLocalPort()));
        }
        start("feeder", () -> answerLate(new FileOutputStream("feed")));
        start("feed-reader", () -> readAll(new FileInputStream("feed")));
        start("auditor", Faults::writeAudit);
        for (int i = 0; i < 3; i++) start("booking-" + i, () -> repeat(4, Faults::reserve));
        for (int i = 0; i < 600; i++) { start("task-" + i, () -> sink++).join(); Thread.sleep(5); }
    }

    static long checksum(int rounds) {
        long x = 1;
        for (int i = 0; i < rounds; i++) x = x * 31 + (x >>> 7);
        return x;
    }

    static void descend(int depth) {
        if (depth > 0) descend(depth - 1); else sink = checksum(100_000);
    }

    static void definePlugins() {
        List<Object> plugins = new ArrayList<>();
        try {
            while (true) plugins.add(Proxy.newProxyInstance(new URLClassLoader(new URL[0]), new Class<?>[] {List.class}, (p, m, a) -> null));
        } catch (OutOfMemoryError | InternalError expected) {
            plugins.clear();
        }
    }

    static void code() throws Exception {
        repeat(3, () -> descend(100));
        Thread spinner = start("spinner", () -> repeat(3, () -> sink = checksum(900_000_000)));
        while (spinner.isAlive()) { Thread.sleep(1500); System.gc(); }
        definePlugins();
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "heap" -> heap();
            case "pause" -> kept = scatter(12_000_000);
            case "waits" -> waits();
            case "code" -> code();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
