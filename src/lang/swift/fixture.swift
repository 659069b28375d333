import Foundation
import struct Billing.Money

let limit = 64

public typealias Sku = String

enum State: String {
    case open, paid
    case failed(reason: Reason)
}

protocol Priced: AnyObject {
    associatedtype Unit
    var isEmpty: Bool { get }
    func total(with coupon: Coupon?) -> Money
}

struct Line {
    let sku: Sku
    var count = 1
}

/// Items a visitor has picked.
@MainActor
public final class Cart: Basket, Priced {
    private var lines: [Line] = []
    let ledger: Ledger

    var isEmpty: Bool {
        lines.isEmpty
    }

    init(ledger: Ledger) {
        self.ledger = ledger
        super.init(limit: limit)
    }

    deinit {
        ledger.close()
    }

    subscript(index: Int) -> Line { lines[index] }

    @discardableResult
    func total(with coupon: Coupon? = nil) -> Money {
        var sum = Money(cents: 0)
        for line in lines {
            sum.add(try self.ledger.price(of: line.sku), times: line.count)
        }
        if let found = coupon {
            found.apply(to: &sum)
        }
        coupon?.spend()
        lines.forEach { line in check(line) }
        return retry(3) { sum.rounded(.up) }
    }
}

extension Cart: Equatable {
    static func == (left: Cart, right: Cart) -> Bool {
        left.total() == right.total()
    }
}

extension Cart.Receipt {
    fileprivate func print<T>(_ items: T...) {}
}

actor Registry {}
