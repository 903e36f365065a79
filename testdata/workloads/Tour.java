import java.io.*;
import java.lang.ref.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Does a little of everything that a view of the JDK's jfr tool reports on. */
public class Tour {
    static class Handle {
        @SuppressWarnings("removal")
        @Override
        protected void finalize() { sink++; }
    }

    static class Gate {}

    static final Gate gate = new Gate();
    static final List<Object> kept = new ArrayList<>();
    static volatile long sink;
    static volatile Object garbage;

    static void traced() { sink++; }

    static void first() { traced(); }

    static void second() {
        traced();
        traced();
    }

    static void pass() {
        synchronized (gate) {
            try {
                Thread.sleep(30);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static void contend() throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) threads.add(Thread.ofPlatform().name("visitor-" + i).start(Tour::pass));
        for (Thread thread : threads) thread.join();
    }

    static void transfer() throws Exception {
        Path file = Files.writeString(Path.of("tour.txt"), "x".repeat(5000));
        sink += Files.readString(file).length();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket peer = server.accept()) {
            client.getOutputStream().write(new byte[700]);
            sink += peer.getInputStream().readNBytes(700).length;
            server.setSoTimeout(300);
            server.accept();
        } catch (SocketTimeoutException expected) {
            // The wait gives samples of native code.
        }
    }

    static void allocate() {
        for (int i = 0; i < 40; i++) {
            kept.add(new Handle());
            kept.add(new SoftReference<>(new byte[20_000]));
            garbage = new Handle();
            garbage = new WeakReference<>(new Object());
            garbage = new byte[1_500_000];
        }
    }

    static void compute() {
        long end = System.nanoTime() + 400_000_000;
        while (System.nanoTime() < end) {
            for (int i = 0; i < 1000; i++) sink = sink * 31 + i;
        }
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 2; round++) {
            first();
            second();
            contend();
            transfer();
            allocate();
            compute();
            System.gc();
            System.runFinalization();
            Thread.sleep(600);
        }
        try {
            System.load(Path.of("tour.txt").toAbsolutePath().toString());
        } catch (UnsatisfiedLinkError expected) {
            // A text file is no library.
        }
    }
}
