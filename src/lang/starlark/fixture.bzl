"""Rules for the shop."""

load("//tools:defs.bzl", "shop_binary", check = "shop_test")

COPTS = ["-Wall"]

def _cart_impl(ctx):
    return [DefaultInfo(files = depset(ctx.files.srcs))]

cart = rule(
    implementation = _cart_impl,
)

def shop_library(name, srcs = []):
    """Builds a library and its test."""
    cart(name = name, srcs = srcs)
    check(name = name + "_test")

# The till.
shop_binary(
    name = "till",
    copts = COPTS,
    deps = [":cart"],
)
