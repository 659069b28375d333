; Definitions
(function_definition|state_variable_declaration (visibility = "private")) @private
(contract_declaration|library_declaration name: (_) @name body: (_) @body) @def.class
(interface_declaration name: (_) @name body: (_) @body) @def.interface
(struct_declaration name: (_) @name body: (_) @body) @def.struct
(enum_declaration name: (_) @name body: (_) @body) @def.enum
(user_defined_type_definition|error_declaration|event_definition name: (_) @name) @def.type
(inheritance_specifier ancestor: (_) @supertype)
(function_definition !body) @declaration
(function_definition|modifier_definition name: (_) @name return_type: (_ . (parameter type: (_) @type) .)? body: (_)? @body) @def.function
(constructor_definition "constructor" @name body: (_) @body) @def.method
(fallback_receive_definition ["fallback" "receive"] @name body: (_)? @body) @def.method
(enum_value) @name @def.constant
(state_variable_declaration "constant") @constant
(state_variable_declaration|struct_member type: (_) @type name: (_) @name) @def.field
(constant_variable_declaration type: (_) @type name: (_) @name) @def.constant

; Imports
(import_directive) @import

; Locals
(block_statement|for_statement|catch_clause) @scope
(parameter|variable_declaration type: (_) @type name: (_) @local)
(error_parameter|event_parameter|struct_field_assignment|call_struct_argument name: (_) @skip)
(assembly_statement|pragma_directive) @skip
(identifier = "_") @skip

; Uses. The grammar reads `a && b.c` as `(a && b).c`, so an operation has its last operand's value.
(identifier = "this") @this
(identifier = "super") @super
(call_expression function: {expression|binary_expression|unary_expression} (new_expression name: (_ (user_defined_type (identifier) @invoke .))))
(call_expression function: (expression [(identifier) @call (member_expression object: (_) @object property: (_) @call)]))
(call_expression function: (expression (binary_expression|unary_expression (expression [
  (identifier) @call (member_expression object: (_) @object property: (_) @call)]) .)))
(emit_statement|revert_statement . (expression [(identifier) @call (member_expression object: (_) @object property: (_) @call)]))
(modifier_invocation . (identifier) @call)
(member_expression object: (_) @object property: (_) @read)
(user_defined_type (identifier) @object . (identifier) @mention @result)
(user_defined_type|type_alias . (identifier) @mention @result)
(identifier) @read

; Values
(type_name value_type: (_) @argument)
(type_name . (type_name) @argument "[")
(expression|type_name|user_defined_type|parenthesized_expression|binary_expression|unary_expression (_) @same .)
(array_access base: (_) @elements)
(string_literal) @builtin
