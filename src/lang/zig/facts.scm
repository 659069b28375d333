; Imports
(variable_declaration . (identifier) @alias [
  (builtin_function (builtin_identifier = "@import") (arguments (string) @module))
  (field_expression object: (builtin_function (builtin_identifier = "@import") (arguments (string) @module)) member: (_) @member)]) @import
(using_namespace_declaration (builtin_function (builtin_identifier = "@import") (arguments (string) @module @glob))) @import

; Definitions
(variable_declaration|function_declaration ["pub" "export"]) @public
(container_field) @public
(source_file (variable_declaration . (identifier) @name (builtin_function (builtin_identifier = "@This")) @value) @def.constant)
(variable_declaration . (identifier) @local @this (builtin_function (builtin_identifier = "@This")))
(variable_declaration . (identifier) @name (struct_declaration|union_declaration|opaque_declaration "{" @body)) @def.struct
(variable_declaration . (identifier) @name (enum_declaration|error_set_declaration "{" @body)) @def.enum
(error_set_declaration (identifier) @name @def.constant @public)
(enum_declaration (container_field name: (identifier) @name) @def.constant)
(container_field name: (identifier) @name type: (_)? @type) @def.field
; A generic type is a function that returns one.
(function_declaration name: (_) @name type: (_ = "type") body: (block
  (expression_statement (return_expression (struct_declaration|union_declaration)))) @body) @def.struct
(function_declaration !body) @declaration
(function_declaration name: (_) @name type: (_)? @type body: (_)? @body) @def.function
; A test that is named after a function must not pass for it.
(test_declaration (string ~ "* *") @name (block) @body) @def.function @test
(test_declaration "test" @name !(string ~ "* *") (block) @body) @def.function @test
(variable_declaration "const" . (identifier) @name type: (_)? @type (_) @value .) @def.constant
(variable_declaration "var" . (identifier) @name type: (_)? @type (_) @value .) @def.variable

; Locals
(block|for_statement|while_statement|if_statement|switch_case|if_expression|for_expression|while_expression|catch_expression) @scope
(parameter name: (_) @local type: (_) @type)
(for_statement . (_) @elements . (payload . (identifier) @local))
(if_statement|while_statement|if_expression condition: (_) @value (payload . (identifier) @local))
(payload (identifier) @local)
(block_label|break_label) @skip
(identifier = "_") @skip

; Uses
(builtin_function (builtin_identifier = "@This")) @this
(variable_declaration type: (_) @object {try_expression} (call_expression function: (field_expression !object member: (_) @call)) @result)
(call_expression function: [
  (identifier) @call
  (field_expression object: (_) @object member: (_) @call)
  (field_expression !object "." @object member: (_) @call)])
(struct_initializer . (_) @object (initializer_list [
  (assignment_expression left: (field_expression !object member: (_) @read)) (field_initializer . (identifier) @read)] @result))
(field_expression object: (_) @object member: (_) @read)
(field_expression "." @object member: (_) @read)
(identifier) @read

; Values
(pointer_type|nullable_type|try_expression|parenthesized_expression|error_union_type (_) @same .)
(struct_initializer|catch_expression|dereference_expression|null_coercion_expression . (_) @same)
(unary_expression operator: "&" argument: (_) @same)
(binary_expression left: (_) @same operator: "orelse")
(slice_type|array_type (_) @argument .)
(index_expression object: (_) @elements)
(builtin_type|string|integer != "anytype") @builtin
