from libc.math cimport round

cdef extern from "prices.h" nogil:
    ctypedef struct price_t:
        int cents
    int price_of(const char* sku, price_t* out)

DEF MAX_LINES = 50

cdef class Cart(Basket):
    cdef:
        readonly int count
        double[:] weights

    cdef inline int total(self, char* sku,
                          int rate=0) except -1:
        """Sums the lines."""
        cdef price_t price
        cdef int failed = price_of(<const char*>sku, &price)
        return round(price.cents)

    def add(self, Line line not None, *more):
        self.total(line.sku)
