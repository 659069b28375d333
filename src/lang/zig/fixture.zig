const std = @import("std");
const Ledger = @import("ledger.zig").Ledger;
const money = @import("money.zig");

pub const limit = 64;
var opened: usize = 0;

const Error = error{ TooMany, Empty };

pub const State = enum { open, paid };

const Payment = union(enum) {
    cash: money.Money,
    voucher,
};

/// Items a visitor has picked.
pub const Cart = struct {
    ledger: *Ledger,
    lines: []const Line = &.{},

    const Self = @This();

    pub fn init(ledger: *Ledger) Cart {
        return Cart{ .ledger = ledger };
    }

    /// Sums every line.
    pub fn total(self: *const Self, coupon: ?Coupon) Error!money.Money {
        var sum = try money.Money.init(0);
        for (self.lines) |line| {
            sum.add(self.ledger.price(line.sku), clamp(line.count));
        }
        if (coupon) |found| found.apply(&sum);
        return sum;
    }
};

pub fn Stack(comptime T: type) type {
    return struct {
        items: []T,

        pub fn top(self: @This()) T {
            return self.items[0];
        }
    };
}

extern "c" fn now() i64;

fn clamp(count: usize) usize {
    return @min(count, limit);
}

test "starts empty" {
    const cart: Cart = .init(undefined);
    try std.testing.expect(cart.total(null) == 0);
}
