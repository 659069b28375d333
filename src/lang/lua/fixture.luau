local Prices = require("./prices")

export type Line = {
	sku: string,
	count: number,
}

local Cart = {}

function Cart.total<T>(lines: { Line }, rate: number?): number
	local sum: number = 0
	for _, line in lines do
		sum += Prices.of(line)
	end
	return sum
end

local function empty(): Prices.Price
	return Cart.total({})
end

return Cart
