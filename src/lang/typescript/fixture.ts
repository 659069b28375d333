import type { Item } from "./stock";
import { Ledger, open as openLedger } from "@/ledger";

export type Currency = "EUR" | "USD";

export type Options = {
  currency?: Currency;
  onChange(cart: Cart): void;
};

/** Anything with a price. */
export interface Priced extends Named<string> {
  readonly unit: string;
  price(currency: Currency): Money;
}

export enum State {
  Open,
  Paid = "paid",
}

export function total(cart: Cart): Money;
export function total(cart: Cart, { onChange }: Options): Money;
export function total(cart: Cart, options?: Options): Money {
  options?.onChange(cart);
  return cart.price("EUR");
}

@Injectable()
export abstract class Cart<T extends Item = Item> extends Basket implements Priced {
  private items: T[] = [];

  constructor(
    private readonly ledger: Ledger,
    tags: string[] = [],
  ) {
    super();
  }

  abstract owner(): Promise<User | undefined>;

  @logged
  async price(currency: Currency): Money {
    for (const item of this.items) {
      this.ledger.write(item.cost());
    }
    (await this.owner())!.notify();
    return (openLedger<T>(currency) as Ledger).sum();
  }
}

const rounded = <N extends number>(amount: N): number => {
  return Math.round(amount);
};

export namespace Rates {
  export const standard = 20;
  export function reduced(): number {
    return rounded(standard / 4);
  }
}

export { rounded };
