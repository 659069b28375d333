CC ?= cc
export SOURCES := $(wildcard *.c) \
	extra.c

.PHONY: all test

# Builds the shop.
all: shop docs

shop: $(SOURCES:.c=.o)
	$(CC) -o $@ $^
ifdef STRIP
	strip $@
endif
	@echo done: $@

%.o: %.c
	$(CC) -c $<

test check: shop ## Runs the tests.
	./shop --test

define announce
not: a rule
endef
