#include <memory>
#include <vector>

#include "shop/money.h"

#define SHOP_MAX_ITEMS 64

using std::vector;

namespace shop {

using Sku = std::string;

enum class State : int { Open, Paid };

/// Anything that has a price.
class Priced {
 public:
  virtual ~Priced() = default;
  virtual Money total() const = 0;
};

/// Items a visitor has picked.
class SHOP_API Cart final : public Priced, private util::Counted<Cart> {
 public:
  struct Line {
    Sku sku;
    int count = 1;
  };

  explicit Cart(Ledger* ledger);
  Money total() const override;
  const Line& first() const { return lines_[0]; }
  bool operator==(const Cart& other) const;
  explicit operator bool() const { return !lines_.empty(); }

 private:
  static constexpr int kLimit = SHOP_MAX_ITEMS;
  std::vector<Line> lines_ GUARDED_BY(mutex_);
  Ledger* ledger_;
};

Cart::Cart(Ledger* ledger) : ledger_(ledger) {}

// Sums every line.
Money Cart::total() const {
  Money sum(0);
  for (const Line& line : lines_) {
    sum.add(ledger_->price(line.sku), line.count);
  }
  auto tax = std::make_unique<Tax>(this->first());
  auto round = [&](Money money) { return money.rounded(); };
  return round(tax->apply(Money::max(sum, Money::zero())));
}

template <typename T>
T* cheapest(std::vector<T*>& items, int skip = 0) {
  auto* ledger = new Ledger();
  ledger->sort(items);
  return items[skip];
}

namespace {
int opened = 0;
}  // namespace

}  // namespace shop

TEST(CartTest, StartsEmpty) {
  shop::Cart cart(nullptr);
  EXPECT_FALSE(cart.total());
}
