import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.zip.Inflater;
import javax.management.ObjectName;

/** Faults of memory, collections and safepoints, one for each argument. Each method says what it plants. */
public class Memory {
    static volatile Object sink;
    static final long START = System.nanoTime();

    static class Invoice {
        final byte[] scan = new byte[2048];
    }

    static class Archive {
        final Map<Integer, Invoice> invoices = new HashMap<>();
    }

    static class Plugin {}

    static class PluginLoader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    static class Handle {
        final byte[] state = new byte[256];

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() throws InterruptedException {
            Thread.sleep(1);
        }
    }

    static final Archive ARCHIVE = new Archive();
    static final List<Object> KEPT = new ArrayList<>();
    static final List<byte[]> TABLES = new ArrayList<>();

    static boolean before(int seconds) {
        return System.nanoTime() - START < seconds * 1_000_000_000L;
    }

    static void render(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) {
            sink = new byte[1000];
        }
    }

    /** Archive.invoices grows until the heap runs out. TABLES, filled once at the start, is innocent. */
    static void leak() throws InterruptedException {
        for (int i = 0; i < 3000; i++) {
            TABLES.add(new byte[4096]);
        }
        try {
            for (int i = 0; ; i++) {
                ARCHIVE.invoices.put(i, new Invoice());
                render(6);
                if (i % 30 == 0) {
                    Thread.sleep(8);
                }
            }
        } catch (OutOfMemoryError e) {
            TABLES.clear();
        }
    }

    /** No fault: a cache fills in the first third, and then only turns over. */
    static void cache() throws InterruptedException {
        Queue<Invoice> recent = new ArrayDeque<>();
        for (int i = 0; before(14); i++) {
            recent.add(new Invoice());
            if (recent.size() > 12_000) {
                recent.remove();
            }
            render(6);
            if (i % 30 == 0) {
                Thread.sleep(8);
            }
        }
    }

    /** Direct buffers are kept until their limit is reached, and the JDK then calls System.gc() in vain. */
    static void stage() throws InterruptedException {
        for (int failures = 0; failures < 3; Thread.sleep(10)) {
            try {
                KEPT.add(ByteBuffer.allocateDirect(128 << 10));
                render(200);
            } catch (OutOfMemoryError e) {
                failures++;
            }
        }
    }

    /** Inflaters are never ended, so their native memory stays. */
    static void unpack() throws Exception {
        byte[] packed = {0x78, (byte) 0x9c, 0x00, 0x00, 0x7f, (byte) 0xff, (byte) 0x80};
        byte[] input = java.util.Arrays.copyOf(packed, 30_000), output = new byte[30_000];
        while (before(24)) {
            for (int i = 0; i < 3; i++) {
                Inflater inflater = new Inflater();
                inflater.setInput(input);
                inflater.inflate(output);
                KEPT.add(inflater);
            }
            render(100);
            Thread.sleep(10);
        }
    }

    /** Each plugin gets a class loader of its own, and none is ever released. */
    static void loadPlugins() throws Exception {
        byte[] code = new byte[4096];
        code = java.util.Arrays.copyOf(code, Memory.class.getResourceAsStream("Memory$Plugin.class").read(code));
        while (before(12)) {
            for (int i = 0; i < 5; i++) {
                KEPT.add(new PluginLoader().define(code));
            }
            render(50);
            Thread.sleep(10);
        }
    }

    static void fillHeap() {
        for (int i = 0; i < 4_000_000; i++) {
            KEPT.add(new Object());
        }
    }

    /** A class histogram is asked for again and again. */
    static void countObjects() throws Exception {
        fillHeap();
        while (before(6)) {
            ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram", new Object[] {new String[0]}, new String[] {String[].class.getName()});
            Thread.sleep(200);
        }
    }

    static void descend(int depth, CountDownLatch end) throws InterruptedException {
        if (depth == 0) {
            end.await();
        } else {
            descend(depth - 1, end);
        }
    }

    /** No fault of its own: many objects and deep threads make it costly for the recorder, or for G1, to look at them. */
    static void idle() throws InterruptedException {
        fillHeap();
        CountDownLatch end = new CountDownLatch(1);
        for (int i = 0; i < 20; i++) {
            new Thread(() -> {
                try {
                    descend(20, end);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }).start();
        }
        Thread.sleep(6000);
        end.countDown();
    }

    /** Objects with a finalizer are made faster than it runs. */
    static void openHandles() throws InterruptedException {
        while (before(8)) {
            for (int i = 0; i < 150; i++) {
                sink = new Handle();
            }
            render(200);
            Thread.sleep(10);
        }
    }

    /** Little is free beside what lives, and large images need it all. */
    static void drawTiles() {
        byte[][] tiles = new byte[45_000][];
        for (int i = 0; before(4); i++) {
            tiles[i * 7919 % tiles.length & 0xffff] = new byte[1000];
            if (i % 2000 == 0) {
                try {
                    sink = new byte[5 << 20];
                } catch (OutOfMemoryError e) {
                    sink = null;
                }
                i %= tiles.length * 2;
            }
        }
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    /** The stack overflows again and again. */
    static void overflow() {
        while (before(3)) {
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                sink = e;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "leak": leak(); break;
            case "cache": cache(); break;
            case "direct": stage(); break;
            case "native": unpack(); break;
            case "loaders": loadPlugins(); break;
            case "histogram": countObjects(); break;
            case "idle": idle(); break;
            case "finalizers": openHandles(); break;
            case "tiles": drawTiles(); break;
            case "overflow": overflow(); break;
            default: throw new IllegalArgumentException(args[0]);
        }
    }
}
