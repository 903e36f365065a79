package com.acme.shop;

import jakarta.servlet.http.HttpServlet;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An ordinary service on Tomcat, Jackson, HikariCP and logback, with one {@link Fault} planted.
 * It creates the file "ready" once it listens, and exits after its recording has been written.
 * Usage: Server PORT DATABASE_PORT PAYMENT_PORT
 */
public final class Server {
    public static void main(String[] args) throws Exception {
        Stopwatch.followRecording();
        Logger log = LoggerFactory.getLogger("com.acme.shop");
        DataSource database = Database.open(Integer.parseInt(args[1]));
        PaymentClient payments = new PaymentClient(Integer.parseInt(args[2]));

        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat");
        tomcat.setPort(Integer.parseInt(args[0]));
        Connector connector = tomcat.getConnector();
        connector.setThrowOnFailure(true);
        connector.setProperty("address", "127.0.0.1");
        connector.setProperty("maxThreads", "100");
        connector.setProperty("maxKeepAliveRequests", "-1");
        Context context = tomcat.addContext("", new File("").getAbsolutePath());
        serve(context, "/orders", new OrdersServlet(new OrderRepository(database)));
        serve(context, "/checkout", new CheckoutServlet(database, payments));
        serve(context, "/products", new ProductServlet());
        tomcat.start();
        log.info("started");
        Files.writeString(Path.of("ready"), "");

        Stopwatch.writeAfterRecording(Path.of("stopwatch.json"));
        System.exit(0);
    }

    private static void serve(Context context, String path, HttpServlet servlet) {
        Tomcat.addServlet(context, path, servlet).addMapping(path);
    }
}
