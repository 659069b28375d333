package shop.carts

import shop.billing.Money
import shop.billing.{Ledger => Books, Coupon}
import shop.taxes._

type Sku = String

enum State:
  case Open, Paid
  case Failed(reason: String)

trait Priced {
  val currency: String
  def total(coupon: Option[Coupon] = None): Money
}

case class Line(sku: Sku, count: Int = 1)

/** Items a visitor has picked. */
@SerialVersionUID(1L)
class Cart(val ledger: Books, limit: Int) extends Basket(limit) with Priced {
  private var lines: List[Line] = Nil

  def isEmpty: Boolean = lines.isEmpty

  override def total(coupon: Option[Coupon]): Money = {
    val sum = new Money(0)
    for (line <- lines) {
      sum.add(this.ledger.price(line.sku), line.count)
    }
    lines.foreach { line => super.check(line) }
    coupon match {
      case Some(found: Coupon) => found.spend[Money](sum)
      case None => sum rounded 2
    }
  }

  def +(line: Line): Cart = this
}

object Cart {
  val Limit = 64

  def empty(tags: String*): Cart = Cart(Books(), Limit)
}

given ordering: Ordering[Line] = Ordering.by(_.count)

extension (cart: Cart)
  def isFree: Boolean = cart.total().isZero
