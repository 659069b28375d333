defmodule Shop.Cart do
  @moduledoc """
  Items a visitor has picked.
  """

  use GenServer
  import Shop.Taxes, only: [rate: 1]
  alias Shop.Billing.Money
  alias Shop.Billing.{Coupon, Tax}
  alias Shop.Ledger, as: Books
  @behaviour Shop.Priced

  @limit 64

  defstruct lines: [], owner: nil

  @type t :: %__MODULE__{lines: [line]}
  @type audited :: {:ok, t}

  @doc "Sums every line."
  @spec total(t, Coupon.t() | nil) :: Money.t()
  def total(%__MODULE__{lines: lines} = cart, coupon \\ nil) do
    sum = Enum.reduce(lines, Money.zero(), fn line, sum -> Money.add(sum, price(line)) end)

    sum
    |> Coupon.apply(coupon)
    |> round_up
    |> Shop.Audit.log(cart.owner, &price/1)
  end

  defp price(%{count: 0}), do: Money.zero()

  defp price(line) when line.count <= @limit do
    Books.price(line.sku) * rate(:food)
  end

  def empty, do: %Shop.Cart{}

  defguard is_small(count) when count < 10

  defdelegate round_up(money), to: Money

  defmacro with_cart(do: block) do
    quote do: unquote(block)
  end
end

defprotocol Shop.Printable do
  def print(item)
end

defimpl Shop.Printable, for: Shop.Cart do
  def print(cart), do: inspect(cart)
end

defmodule Shop.CartTest do
  test "starts empty" do
    assert Shop.Cart.total(Shop.Cart.empty())
  end
end

defmodule Shop.Auditor do
  @callback audit(Shop.Cart.t()) :: :ok
  @callback name() :: String.t()
end
