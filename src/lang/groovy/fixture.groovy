package shop.orders

import shop.prices.Price
import shop.stock.*
import static shop.Rounding.round as nearest

/** What a customer is about to buy. */
@Canonical
class Cart extends Basket implements Payable {
    static final int MAX_LINES = 50
    private List<Line> lines = []
    def owner

    Cart(String owner) {
        this.owner = owner
    }

    Price total(BigDecimal rate = 0) {
        Price sum = new Price(0)
        def count = lines.size()
        lines.each { line -> sum.add(line.price(rate)) }
        println count
        return nearest(sum)
    }

    def "an empty cart costs nothing"() {
        for (line in lines) { owner?.notify(line) }
        check(lines.every { it.isFree() })
    }

    /** One thing, some number of times. */
    static class Line {
        int count
    }
}

interface Payable extends Comparable {
    Price total(BigDecimal rate)
}

trait Named {
    String label() { 'cart' }
}

enum State { OPEN, PAID }

def checkout(cart) {
    cart.total()
}

def shout = { text ->
    text.toUpperCase()
}
