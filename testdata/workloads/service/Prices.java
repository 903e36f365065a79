package com.acme.shop;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out a product's price. Its DEBUG lines are switched off. */
final class Prices {
    private static final Logger LOG = LoggerFactory.getLogger(Prices.class);
    private static final String[] RULES = {"season", "volume", "loyalty", "region", "coupon", "bundle", "staff", "clearance"};

    static int cents(String sku, int listed) {
        int cents = listed;
        for (String rule : RULES) {
            cents -= cents / 50;
            LOG.debug("applied the rule {} to {}", rule, sku);
        }
        return cents;
    }
}
