#include <linux/list.h>

#define note(fmt, args...) /* quiet */ \
	pr_debug(fmt, ##args)

static DEFINE_MUTEX(cart_lock);
static DECLARE_WORK(flush_work, flush_carts);
static DEFINE_PER_CPU(unsigned long, hits);
static int limit __read_mostly = 64;

struct cart {
	struct list_head node;
	DECLARE_BITMAP(seen, 64);
	char __user *name;
	struct item __rcu *first;
} __packed __aligned(8);

/* Keeps its doc comment. */
asmlinkage __printf(1, 2) int report(const char *fmt, ...);

static struct cart *find_cart(int id) __must_hold(&cart_lock)
{
	struct cart *cart;

	list_for_each_entry(cart, &carts, node) {
		if (id_of(cart) == min_t(unsigned int, id, limit))
			return cart;
	}
	for_each_cpu(id)
		flush(id);
	do {
		flush(id);
	} while_each_cart(cart);
	switch (id) {
	case 1 ... 9:
		return container_of(carts.next, struct cart, node);
	}
	return NULL;
}

SYSCALL_DEFINE2(cart_open, int, id, struct cart __user *, out)
{
	out->name = NULL;
	return find_cart(id) != NULL;
}

#ifdef CONFIG_WIDE
static long count(long from)
#else
static int count(int from)
#endif
{
	return from
#ifdef CONFIG_SPARE
		+ spare()
#endif
		;
}

#if 0
Prose that isn't C, and void unused(void) {
#endif

static int __init cart_init(void)
{
	return count(0);
}
module_init(cart_init)
MODULE_LICENSE("GPL");
