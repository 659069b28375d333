; Definitions
(pod) @comment
(package_statement|class_statement name: (_) @name @dotted @header) @def.module
(use_statement module: (_ = "parent" "base" "Mojo::Base") @skip
  {list_expression|string_literal|quoted_word_list} (string_content !~ "* *" "-*") @supertype @dotted @mention @result)
(subroutine_declaration_statement|method_declaration_statement name: (_) @name @dotted body: (_) @body) @def.function
(subroutine_declaration_statement name: (_) @name @dotted) @def.function @declaration
(assignment_expression left: (glob (varname) @name @dotted) right: (anonymous_subroutine_expression body: (_) @body)) @def.function
(use_statement module: (_ = "constant") @skip (list_expression . (autoquoted_bareword) @name)) @def.constant
(use_statement module: (_ = "constant") @skip (anonymous_hash_expression (list_expression (autoquoted_bareword) @name @def.constant)))
(ambiguous_function_call_expression|function_call_expression function: (_ = "has") @skip
  arguments: [(list_expression . (autoquoted_bareword|string_literal) @name) (string_literal) @name]) @def.field
(assignment_expression left: (variable_declaration (scalar) @name .) right: (anonymous_subroutine_expression body: (_) @body)) @def.function
(assignment_expression left: (variable_declaration variable: (scalar|array|hash) @name) right: (_) @value) @def.variable
(variable_declaration (scalar|array|hash != "$self" "$class") @name) @def.variable
(source_file (expression_statement (function_call_expression|ambiguous_function_call_expression|method_call_expression) @fold))

; Imports
(use_statement module: (package ~ "^*") @module @glob) @import
(require_expression (bareword) @module @glob) @import

; Locals
(block|anonymous_subroutine_expression|for_statement) @scope
(scalar = "$self" "$class") @this
(mandatory_parameter|optional_parameter|slurpy_parameter|for_statement . (scalar|array|hash) @local)

; Uses. What stands before `::` in a function's name is not followed.
(method_call_expression invocant: (_) @object method: (method ~ "*::*") @dotted @quoted @invoke)
(method_call_expression invocant: (_) @object method: (method !~ "$*") @invoke)
(function_call_expression|ambiguous_function_call_expression function: (function ~ "*::*" !(varname)) @dotted @invoke @result) @object
(function_call_expression|ambiguous_function_call_expression function: [(function !(varname)) @invoke (function (varname) @dotted @invoke)])
(function (varname !~ "*$*") @dotted @read)
(bareword != "__PACKAGE__") @dotted @read
(scalar|array|hash != "$self" "$class" "$_" "@_") @read

; Values
(method_call_expression invocant: (bareword) @same method: (_ = "new"))
(string_literal|interpolated_string_literal|number) @builtin
