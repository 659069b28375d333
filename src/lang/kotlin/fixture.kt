package shop.carts

import shop.billing.Money
import shop.billing.Ledger as Books
import shop.taxes.*

const val LIMIT = 64

typealias Sku = String

enum class State { OPEN, PAID }

interface Priced {
    fun total(coupon: Coupon? = null): Money
}

data class Line(val sku: Sku, var count: Int = 1)

/** Items a visitor has picked. */
@Serializable
class Cart(private val ledger: Books, limit: Int) : Basket(limit), Priced {
    private val lines: MutableList<Line> = mutableListOf()

    val isEmpty: Boolean
        get() = lines.isEmpty()

    constructor(ledger: Books) : this(ledger, LIMIT)

    override fun total(coupon: Coupon?): Money {
        val sum = Money(0)
        for (line in lines) {
            sum.add(this.ledger.price(line.sku), line.count)
        }
        coupon?.apply(sum)
        lines.forEach { line -> super.check(line) }
        lines.map(::describe)
        return retry(3) { sum rounded 2 }
    }

    companion object {
        fun empty(vararg tags: String) = Cart(Books())
    }
}

object Registry {
    @Test
    fun `starts empty`() {
        assertTrue(Cart.empty().isFree())
    }
}

fun Cart.isFree(): Boolean = total().isZero

val Cart.label: String get() = "cart"

private fun <T> describe(item: T): String = item.toString()

fun interface Listener { fun changed(cart: Cart) }
object Limits { const val LABEL = "at most ${ 9 }" }
enum class Speed { SLOW, FAST }
class Quiet : Listener { override fun changed(cart: Cart) { cart.total() } }
