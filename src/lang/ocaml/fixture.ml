open Billing
module L = Shop.Ledger

let limit = 64

type state = Open | Paid of Money.t

(** One row of a cart. *)
type line = { sku : string; mutable count : int }

and cart = line list

exception Too_many of int

module type PRICED = sig
  type t

  val total : t -> Money.t
end

module Cart : PRICED = struct
  include Basket

  (** Sums every line. *)
  let total ?(round = true) ~ledger (lines : cart) =
    let price line = L.price ledger line.sku in
    let sum = List.fold_left (fun sum line -> Money.add sum (price line)) Money.zero lines in
    if round then sum |> Money.round else raise (Too_many limit)

  let describe = function
    | Open -> "open"
    | Paid money -> Money.to_string money
end

let rec even n = n = 0 || odd (n - 1)
and odd n = n <> 0 && even (n - 1)

let ( +$ ) = fun a b -> Money.add a b

external now : unit -> float = "shop_now"

class counter start =
  object (self)
    inherit base
    val mutable count = start
    method bump = count <- count + 1
    method twice = self#bump; self#bump
  end

let () = print_endline (Cart.describe Open)
