; Imports
(variable_declaration (assignment_statement (variable_list . (identifier) @alias) (expression_list . [
  (function_call name: (_ = "require") @skip arguments: (_ . (string content: (_) @module)))
  (dot_index_expression table: (function_call name: (_ = "require") @skip arguments: (_ . (string content: (_) @module))) field: (_) @member)
]))) @import
(chunk (function_call name: (_ = "require") @skip arguments: (_ . (string content: (_) @module @glob))) @import)
(chunk (return_statement "return" @alias (expression_list . (identifier) @member .)) @import)

; Definitions
(variable_declaration) @wrapper
(variable_declaration|function_declaration "local") @private
(function_declaration parameters: (_) @parameters @header name: [
  (identifier) @name
  (dot_index_expression table: (_) @owner field: (_) @name)
  (method_index_expression table: (_) @owner method: (_) @name)]) @def.function
(assignment_statement (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . (function_definition parameters: (_) @parameters @header) .)) @def.function
(field name: (identifier|string) @name value: (function_definition parameters: (_) @parameters @header)) @def.function
(variable_declaration (assignment_statement (variable_list . (identifier !~ "*%*" "_" "_M" "M") @name .)
  (expression_list !(function_definition))) @def.constant)
(variable_declaration (assignment_statement (variable_list . (identifier) @name) (expression_list !(function_definition) . (_) @value)) @def.variable)
(variable_declaration [(variable_list name: (identifier) @name) (assignment_statement (variable_list (_) . (identifier) @name))]) @def.variable
(chunk (assignment_statement (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_ !~ "__*") @name)] .)
  (expression_list !(function_definition) . (_) @value)) @def.variable)

; Locals
(block|function_definition|for_statement) @scope
(identifier = "self") @this
(parameters name: (_ != "self") @local)
(for_generic_clause (variable_list name: (_) @local))
(for_numeric_clause name: (_) @local)
(vararg_expression) @rest
(field name: (identifier) @skip !"[")
(goto_statement|label_statement|attribute) @skip

; Uses
(function_call name: [
  (identifier) @call
  (dot_index_expression table: (_) @object field: (_) @call)
  (method_index_expression table: (_) @object method: (_) @call)])
(dot_index_expression table: (_) @object field: (_) @read)
(identifier) @read

; Values
(function_call name: (_ = "setmetatable") arguments: (_ (_) @same .))
(function_call name: (dot_index_expression|method_index_expression table: (_ ~ "^*") @same (identifier = "new") .))
(parenthesized_expression . (_) @same)
(string|number) @builtin
