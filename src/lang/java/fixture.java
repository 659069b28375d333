package com.acme.shop;

import static com.acme.tax.Rates.standard;

import com.acme.stock.Item;
import java.util.*;

/**
 * Items a visitor has picked.
 *
 * <p>A cart holds no prices of its own.
 */
@Deprecated
public class Cart<T extends Item> extends Basket implements Priced, Comparable<Cart<T>> {
  public static final int MAX_ITEMS = 50;
  private final List<T> items = new ArrayList<>();
  private int size, version;

  static final Priced FREE =
      new Priced() {
        @Override
        public Money price(Currency currency) {
          return Money.ZERO;
        }
      };

  public Cart(User owner, String... tags) {
    super(owner);
  }

  @Override
  public Money price(Currency currency) {
    var sum = new Money.Builder(currency);
    for (T item : items) {
      sum.add(item.cost(), standard());
    }
    int size = size();
    items.forEach(this::check);
    return super.round(sum.build(), size);
  }

  private int size() {
    return items.get(0).count();
  }

  interface Priced {
    Money price(Currency currency);
  }

  enum State {
    OPEN,
    PAID {
      boolean isFinal() {
        return true;
      }
    };
  }

  record Line(Item item, int count) {}
}
