#include <stdio.h>
#include "stock.h"

#define MAX_ITEMS 50
#define EACH(cart, item) \
	for (item = first(cart); item; item = item->next)

typedef struct cart {
	struct item *items, *last;
	int (*price)(struct item *item);
} cart;

typedef enum { OPEN, PAID } state;

extern int rate;
int cart_total(const cart *c, ...);

/* What one item costs. */
static int price_of(struct item *item)
{
	return item->cost * rate;
}

static const cart empty = {
	.price = price_of,
};

int cart_total(const cart *c, ...)
{
	int sum = c->price(c->items);
	return round_up(sum);
}
