import 'dart:async';

import 'package:shop/money.dart' show Money;
import 'ledger.dart' as books;

export 'coupon.dart';

part 'receipt.dart';

const limit = 64;

typedef Changed = void Function(Cart cart);

enum State { open, paid }

abstract class Priced {
  Money total({Coupon? coupon});
}

mixin Logged on Basket {
  void log(String text, [int level = 0]) => print(text);
}

/// Items a visitor has picked.
@immutable
class Cart extends Basket with Logged implements Priced {
  static const tag = 'cart';
  final books.Ledger ledger;
  final List<Line> _lines = [];

  Cart(this.ledger) : super(limit);

  factory Cart.empty() {
    return Cart(books.Ledger());
  }

  bool get isEmpty => _lines.isEmpty;

  set owner(String name) {}

  @override
  Money total({Coupon? coupon}) {
    final sum = Money(0);
    for (final line in _lines) {
      sum.add(this.ledger.price(line.sku), times: line.count);
    }
    coupon?.apply(sum);
    Money round(Money money) => money..trim();
    _lines.forEach((line) => super.check(line));
    return round(sum);
  }

  Cart operator +(Line line) => this;
}

extension Free on Cart {
  bool isFree() => total().isZero;
}

Future<void> _save(Cart cart) async {
  Store store = await Store.open();
  store.put(const Key('cart'), new Receipt(cart));
}
