import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Threads that wait, in one way for each argument. Each runs for six seconds, on JDK 21.
 *
 * idle: a queue's consumer, a subscriber, a poller, an acceptor and a scheduler have nothing to do.
 * stuck: refreshRates reads from a peer that never answers, inside the lock that three threads need in quote.
 * starved: both workers of a pool wait in assemble for parts that are queued behind them, and three threads in request for those.
 * loop: sleeps in findAccount on the one thread that serves all connections.
 * retries: the three workers of a server sleep in retryLedger, for eight clients.
 * common: a parallel stream sleeps in fetchPrice.
 * lone: of four tasks on four workers, only indexShard of the first is long.
 * growth: openSession starts a thread that never ends, twenty times a second.
 * pinned: virtual threads are in Object.wait, in awaitTurn.
 */
public class Waits {
    private static final long END = System.nanoTime() + TimeUnit.SECONDS.toNanos(6);
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Object RATES = new Object();
    private static volatile long result;

    interface Work {
        void run() throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "idle" -> idle();
            case "stuck" -> stuck();
            case "starved" -> starved();
            case "loop" -> serve(null, Waits::findAccount);
            case "retries" -> serve(Executors.newFixedThreadPool(3), Waits::retryLedger);
            case "common" -> start("pricer", Waits::priceAll);
            case "lone" -> start("indexer", Waits::indexAll);
            case "growth" -> start("sessions", Waits::openSessions);
            case "pinned" -> IntStream.range(0, 2).forEach(i -> Thread.ofVirtual().start(() -> attempt(Waits::awaitTurn)));
            default -> throw new IllegalArgumentException(arguments[0]);
        }
        TimeUnit.NANOSECONDS.sleep(END - System.nanoTime());
        System.exit(0);
    }

    static void start(String name, Work work) {
        new Thread(() -> attempt(work), name).start();
    }

    static void attempt(Work work) {
        try {
            work.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static void idle() throws IOException {
        BlockingQueue<Long> jobs = new LinkedBlockingQueue<>();
        ServerSocket broker = new ServerSocket(0, 1, LOOPBACK);
        Socket subscription = new Socket(LOOPBACK, broker.getLocalPort());
        Socket publication = broker.accept();
        start("acceptor", broker::accept);
        start("consumer", () -> {
            while (true) result += jobs.take();
        });
        start("subscriber", () -> {
            while (true) result += subscription.getInputStream().read();
        });
        start("poller", () -> {
            while (true) {
                Thread.sleep(1200);
                publication.getOutputStream().write(1);
            }
        });
        Executors.newScheduledThreadPool(2).scheduleAtFixedRate(() -> jobs.add(1L), 0, 500, TimeUnit.MILLISECONDS);
    }

    static void stuck() throws Exception {
        ServerSocket silent = new ServerSocket(0, 1, LOOPBACK);
        for (int i = 1; i <= 3; i++) {
            start("quotes-" + i, () -> {
                while (silent.isBound()) {
                    quote();
                    Thread.sleep(50);
                }
            });
        }
        Thread.sleep(1000);
        start("rates", () -> refreshRates(silent.getLocalPort()));
    }

    static void quote() {
        synchronized (RATES) {
            result++;
        }
    }

    static void refreshRates(int port) throws IOException {
        synchronized (RATES) {
            try (Socket peer = new Socket(LOOPBACK, port)) {
                result = peer.getInputStream().read();
            }
        }
    }

    static void starved() {
        ExecutorService workers = Executors.newFixedThreadPool(2);
        for (int i = 1; i <= 3; i++) start("caller-" + i, () -> request(workers));
    }

    static void request(ExecutorService workers) throws Exception {
        workers.submit(() -> assemble(workers)).get();
    }

    static long assemble(ExecutorService workers) throws Exception {
        Thread.sleep(300);
        return workers.submit(() -> result).get();
    }

    static void serve(Executor workers, Work handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        server.setExecutor(workers);
        server.createContext("/", exchange -> answer(exchange, handler));
        server.start();
        for (int i = 1; i <= 8; i++) {
            start("client-" + i, () -> {
                while (true) call(server.getAddress().getPort());
            });
        }
    }

    static void answer(HttpExchange exchange, Work handler) throws IOException {
        attempt(handler);
        exchange.sendResponseHeaders(204, -1);
        exchange.close();
    }

    static void call(int port) throws IOException {
        try (Socket server = new Socket(LOOPBACK, port)) {
            server.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes());
            server.getInputStream().readAllBytes();
        }
    }

    static void findAccount() throws InterruptedException {
        Thread.sleep(120);
    }

    static void retryLedger() throws InterruptedException {
        Thread.sleep(300);
    }

    static void priceAll() {
        while (true) IntStream.range(0, 16).parallel().forEach(item -> attempt(Waits::fetchPrice));
    }

    static void fetchPrice() throws InterruptedException {
        Thread.sleep(80);
    }

    static void indexAll() throws Exception {
        ExecutorService workers = Executors.newFixedThreadPool(4);
        while (true) {
            List<Future<?>> shards = new ArrayList<>();
            for (long milliseconds : new long[] {1500, 20, 20, 20}) shards.add(workers.submit(() -> indexShard(milliseconds)));
            for (Future<?> shard : shards) shard.get();
        }
    }

    static void indexShard(long milliseconds) {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(milliseconds);
        while (System.nanoTime() < end) {
            long hash = result;
            for (int i = 0; i < 100_000; i++) hash = hash * 31 + (hash >>> 7) + i;
            result = hash;
        }
    }

    static void openSessions() throws InterruptedException {
        while (true) {
            openSession();
            Thread.sleep(50);
        }
    }

    static void openSession() {
        Executors.newSingleThreadExecutor().execute(() -> result++);
    }

    static void awaitTurn() throws InterruptedException {
        Object turn = new Object();
        synchronized (turn) {
            while (true) turn.wait(200);
        }
    }
}
