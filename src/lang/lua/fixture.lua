local money = require("shop.money")
local rate = require("shop.taxes").rate
require "shop.compat"

local LIMIT = 64

--- Items a visitor has picked.
local Cart = {}
Cart.__index = Cart
Cart.tag = "cart"

local function clamp(count, ...)
  return math.min(count, LIMIT)
end

function Cart.new(ledger)
  local self = setmetatable({}, Cart)
  self.ledger = ledger
  return self
end

--- Sums every line.
-- @param coupon may be nil
function Cart:total(coupon)
  local sum = money.new(0)
  for _, line in ipairs(self.lines) do
    sum:add(self.ledger:price(line.sku), clamp(line.count))
  end
  self:audit()
  return sum * rate()
end

Cart.audit = function(self)
  print(self.tag)
end

local hooks = {
  on_change = function(cart)
    cart:total()
  end,
}

local describe = function(cart)
  return tostring(cart)
end

function reset()
  hooks.on_change(Cart.new())
end

return Cart
