require "json"
require_relative "ledger"

module Shop
  LIMIT = 64

  Line = Struct.new(:sku, :count) do
    def free? = count.zero?
  end

  # Items a visitor has picked.
  class Cart < Basket
    include Enumerable

    attr_reader :ledger, :lines

    def self.empty(*tags)
      new(Ledger.new)
    end

    class << self
      def load(path)
        JSON.parse(File.read(path))
      end
    end

    def initialize(ledger)
      super(LIMIT)
      @ledger = ledger
      @tax = Billing::Tax.new
    end

    # Sums every line.
    def total(coupon = nil, round: true, &block)
      sum = Money.new(0)
      lines.each do |line|
        sum.add(self.ledger.price(line.sku), line.count)
      end
      coupon&.apply sum
      audit
      @tax.apply(sum)
    end
    alias sum total

    def owner=(name)
      @owner = name
    end

    def [](index) = lines[index]

    private

    def audit
      lines.each(&:check)
    end
  end
end

class Shop::Receipt
  def print; end
end
