using System;
using System.Collections.Generic;
using static Shop.Taxes;
using Cash = Shop.Billing.Money;

namespace Shop.Carts;

public delegate void Changed(Cart cart);

public enum State { Open, Paid }

public interface IPriced
{
    Money Total(Coupon? coupon = null);
}

public record Line(string Sku, int Count);

/// <summary>Items a visitor has picked.</summary>
[Serializable]
public sealed class Cart : Basket, IPriced
{
    public const int Limit = 64;
    private readonly List<Line> _lines = new();

    public event Changed? OnChange;

    public Cart(Ledger ledger) : base(Limit)
    {
        Ledger = ledger;
    }

    public Ledger Ledger { get; }

    public Line this[int index] => _lines[index];

    public Money Total(Coupon? coupon = null)
    {
        var sum = new Money(0);
        foreach (var line in _lines)
        {
            sum.Add(this.Ledger.Price(line.Sku), line.Count);
        }
        coupon?.Apply(sum);
        return Round(sum);

        static Money Round(Money money) => Money.Parse<decimal>(money.ToString());
    }

    public static Cart operator +(Cart cart, Line line) => cart;
}

static class CartExtensions
{
    public static bool IsFree(this Cart cart) => cart.Total().IsZero;
}

struct Point
{
    [Fact]
    public void StartsEmpty() => Assert.True(new Cart(null).IsFree());
}
