<?php

declare(strict_types=1);

namespace Shop\Carts;

use Shop\Billing\Money;
use Shop\Billing\{Coupon, Ledger as Books};
use function Shop\Taxes\rate;

require_once 'helpers.php';

const LIMIT = 64;

enum State: string
{
    case Open = 'open';
    case Paid = 'paid';
}

interface Priced extends \Countable
{
    public function total(?Coupon $coupon = null): Money;
}

trait Logged
{
    protected function log(string ...$lines): void
    {
        error_log(implode("\n", $lines));
    }
}

/**
 * Items a visitor has picked.
 */
#[Entity]
final class Cart extends Basket implements Priced
{
    use Logged;

    public const TAG = 'cart';
    private array $lines = [];
    private static ?Cart $last = null;

    public function __construct(private readonly Books $ledger)
    {
        parent::__construct(LIMIT);
    }

    public function total(?Coupon $coupon = null): Money
    {
        $sum = new Money(0);
        foreach ($this->lines as $line) {
            $sum->add($this->ledger->price($line->sku), rate(self::TAG));
        }
        $coupon?->apply($sum);
        return Money::max($sum, \Shop\Billing\Money::zero(), fn ($it) => $it->cents);
    }
}

function is_free(Cart $cart): bool
{
    return $cart->total()->isZero();
}

function price_of(Money|Cart $either, null|Cart $maybe): void
{
    $either->total();
    $maybe->total();
}
