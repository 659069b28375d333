; Definitions
(binary_operator lhs: (identifier|string) @name ["<-" "<<-" "="]
  rhs: {binary_operator} (function_definition parameters: (_) @parameters @header)) @def.function
(binary_operator lhs: (extract_operator lhs: (identifier) @owner rhs: (_) @name) ["<-" "="]
  rhs: (function_definition parameters: (_) @parameters @header)) @def.function
(binary_operator lhs: (identifier) @name ["<-" "="]
  rhs: (call function: (_ ~ "*R6Class" "*setRefClass" "*setClass" "*ggproto" "*new_class") @header)) @def.class
(argument name: (_ = "inherit" "contains") value: (identifier) @supertype)
(program (call function: (_ = "setClass") arguments: (_ . (argument (string) @name) @header)) @def.class)
(call function: (_ = "setGeneric" "setMethod") @skip arguments: (_ . (argument (string) @name)
  (argument (function_definition parameters: (_) @parameters @header))?)) @def.function
(call function: (_ = "test_that") @skip arguments: (_ . (argument (string) @name) @header)) @def.function @test
; A function that is passed by name to `list` or a class is a member, and any other only an argument.
(call function: (_ ~ "list" "*ggproto") arguments: (_ (argument name: (_) @name
  value: (function_definition parameters: (_) @parameters @header)) @def.function))
(binary_operator lhs: (identifier !~ "*%*") @name ["<-" "="] rhs: (_) @value) @def.constant
(binary_operator lhs: (identifier) @name ["<-" "="] rhs: (_) @value) @def.variable
(program (call|if_statement|for_statement) @fold)

; Imports
(call function: (_ = "source") @skip arguments: (_ . (argument (string content: (_) @module @glob)))) @import
(call function: (_ = "library" "require")) @skip

; Locals
(function_definition) @scope
(argument (braced_expression) @scope)
(comma) @uncounted
(parameter name: (identifier) @local)
(parameter) @optional
(parameter (dots)) @rest
(for_statement variable: (_) @local)
(argument name: (_) @skip)
(namespace_operator lhs: (_) @skip)
(identifier = "self" "private") @this
(identifier = "super") @super

; Uses. A call passes over the variables that are no functions.
(call function: (extract_operator lhs: (identifier) @invoke rhs: (_ = "new") @skip))
(call function: [(identifier) @call (namespace_operator rhs: (_) @invoke) (extract_operator lhs: (_) @object rhs: (_) @call)])
(binary_operator operator: "special" @invoke)
(extract_operator lhs: (_) @object rhs: (identifier) @read)
(identifier) @read

; Values
(parenthesized_expression body: (_) @same)
(string|float|integer) @builtin
