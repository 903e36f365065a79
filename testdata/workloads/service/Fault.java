package com.acme.shop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What can be planted in the shop. The choice is read from the file "fault",
 * because a recording would hold an option or a property, and so give the answer away.
 */
enum Fault {
    NONE,
    /** The pool has four connections, and {@link CheckoutServlet} holds one while it pays. */
    POOL,
    /** {@link OrderRepository} makes one query for each order. */
    NPLUS1,
    /** {@link Emails} compiles its pattern for each address. */
    REGEX;

    private static final Fault CHOSEN = read();

    boolean planted() {
        return this == CHOSEN;
    }

    private static Fault read() {
        try {
            return valueOf(Files.readString(Path.of("fault")).trim());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
