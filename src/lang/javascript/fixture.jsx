import React, { memo, useState as useLocal } from "react";
import * as money from "./money";
import "./cart.css";
const { reserve, release: free } = require("./stock");

export * from "./coupons";
export { Ledger as Book } from "./ledger";

export const MAX_ITEMS = 50;

export const tax = (n) => n * 2;

/**
 * Items a visitor has picked.
 * A cart holds no prices of its own.
 */
export default class Cart extends Basket {
  #ledger = new Ledger();

  constructor(owner, ...tags) {
    super(owner);
    this.items = [];
  }

  get size() {
    return this.items.length;
  }

  onChange = (event) => {
    this.#ledger.write(event);
  };

  async total({ coupon }, currency = "EUR") {
    const rule = await money.ruleFor(coupon);
    return rule.apply(this.items.map(tax), currency);
  }
}

const Card = memo(({ item }) => {
  const [open, setOpen] = useLocal(false);
  return <div onClick={() => setOpen(!open)}>{item.name}</div>;
});

function Page() {
  return <Card item={reserve("hat")} />;
}

const api = {
  list() {},
  remove: function (id) {
    free(id);
  },
};

exports.run = function () {
  api.list();
};

Cart.prototype.clear = function () {
  this.items = [];
};

describe("a cart", () => {
  const cart = new Cart("guest");
  cart.total({});
});

export const { added, removed: dropped } = slice.actions;

module.exports = (options) => {
  api.list(options);
};
