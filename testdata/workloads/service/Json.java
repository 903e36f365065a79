package com.acme.shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** Writes values as JSON. */
final class Json {
    private static final ObjectMapper SHARED = new ObjectMapper();

    static byte[] write(Object value) throws IOException {
        return SHARED.writeValueAsBytes(value);
    }
}
