import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A program that goes wrong in rare ways. Usage: java Stuck SECONDS
 *
 * "transfer-out" and "transfer-in" deadlock on monitors, and "index-reader" and "index-writer" on
 * ReentrantLocks. Rates pins a virtual thread while its class is initialised. Each round leaks
 * 1 MiB into Archive, calls System.gc(), and makes one exception in Invoice's constructor and one
 * AssertionError in audit.
 */
public class Stuck {
    static final class Account {}
    static final class Archive { static final List<byte[]> pages = new ArrayList<>(); }

    static final class Rates {
        static { pause(60); }
        static void load() {}
    }

    static final class Invoice {
        Invoice(int lines) { if (lines <= 0) throw new IllegalArgumentException("an invoice needs a line"); }
    }

    static void audit() { throw new AssertionError("the books do not balance"); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new IllegalStateException(e); }
    }

    static void meet(CountDownLatch both) {
        both.countDown();
        while (both.getCount() > 0) pause(1);
    }

    static void transfer(Account from, Account to, CountDownLatch both) {
        synchronized (from) { meet(both); synchronized (to) { pause(1); } }
    }

    static void reindex(ReentrantLock first, ReentrantLock second, CountDownLatch both) {
        first.lock();
        meet(both);
        second.lock();
    }

    static void start(String name, Runnable job) { Thread.ofPlatform().name(name).daemon().start(job); }

    public static void main(String[] args) throws Exception {
        Account a = new Account(), b = new Account();
        ReentrantLock x = new ReentrantLock(), y = new ReentrantLock();
        CountDownLatch transfers = new CountDownLatch(2), indexers = new CountDownLatch(2);
        start("transfer-out", () -> transfer(a, b, transfers));
        start("transfer-in", () -> transfer(b, a, transfers));
        start("index-reader", () -> reindex(x, y, indexers));
        start("index-writer", () -> reindex(y, x, indexers));
        Thread.ofVirtual().name("rates").start(() -> Rates.load()).join();
        for (int round = 0; round < 4 * Integer.parseInt(args[0]); round++) {
            for (int page = 0; page < 32; page++) Archive.pages.add(new byte[32 << 10]);
            try { new Invoice(0); } catch (IllegalArgumentException expected) { pause(1); }
            try { audit(); } catch (AssertionError expected) { pause(1); }
            System.gc();
            pause(240);
        }
    }
}
