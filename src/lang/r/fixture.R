library(dplyr)
source("R/prices.R")

MAX_LINES <- 50

#' Sums a cart.
#' @export
cart_total <- function(cart, rate = 0, ...) {
  net <- sum(cart$prices)
  taxed <- function(price) price * (1 + rate)
  for (line in cart$lines) check(line)
  stats::median(taxed(net), na.rm = TRUE) |> round_price()
}

print.cart = \(x) cat(cart_total(x))

`%or%` <- function(a, b) if (is.null(a)) b else a

Cart <- R6::R6Class("Cart",
  inherit = Basket,
  public = list(
    lines = NULL,
    add = function(line) {
      self$check(line %or% MAX_LINES)
    }
  )
)

setClass("Receipt", representation(total = "numeric"))
setGeneric("refund", function(receipt) standardGeneric("refund"))
setMethod("refund", "Receipt", function(receipt) {
  receipt@total
})

test_that("an empty cart costs nothing", {
  expect_equal(cart_total(Cart$new()), 0)
})
