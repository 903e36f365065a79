package com.acme.shop;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Lists a customer's orders, one line of JSON each. */
final class OrdersServlet extends HttpServlet {
    private final OrderRepository repository;

    OrdersServlet(OrderRepository repository) {
        this.repository = repository;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        long start = System.nanoTime();
        try {
            List<Order> orders = repository.byCustomer(Integer.parseInt(request.getParameter("customer")));
            response.getOutputStream().write(render(orders));
        } catch (SQLException e) {
            throw new ServletException(e);
        } finally {
            Stopwatch.add("com.acme.shop.OrdersServlet.doGet", start);
        }
    }

    private static byte[] render(List<Order> orders) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (Order order : orders) {
            order.blocked = Emails.blocked(order.email);
            body.write(Json.write(order));
            body.write('\n');
        }
        return body.toByteArray();
    }
}
