; `cdef int count` is written as `type count = _`, which Cython itself has no use for.
(type_alias_statement left: (type (identifier) @name) right: (type (_) @value)) @def.variable
