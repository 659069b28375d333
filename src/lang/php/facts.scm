; Definitions
(namespace_definition name: (_) @package)
(attribute_list) @decorator
(attribute_list (_ (attribute . (name = "Test")))) @test
(method_declaration|property_declaration|const_declaration|property_promotion_parameter (visibility_modifier = "private")) @private
(class_declaration name: (_) @name body: (_) @body) @def.class
(interface_declaration name: (_) @name body: (_) @body) @def.interface
(trait_declaration name: (_) @name body: (_) @body) @def.trait
(enum_declaration name: (_) @name body: (_) @body) @def.enum
(anonymous_class (base_clause|class_interface_clause . {qualified_name} (name) @name) body: (_) @body) @def.class @extension
(base_clause|class_interface_clause|use_declaration (name|qualified_name) @supertype)
(method_declaration !body) @declaration
(function_definition|method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_)? @body) @def.function
(assignment_expression left: (variable_name) @name
  right: (anonymous_function|arrow_function parameters: (_) @parameters body: (_) @body)) @def.function
(enum_case name: (_) @name) @def.constant
(const_declaration (const_element . (name) @name)) @def.constant
(expression_statement (function_call_expression function: (name = "define") arguments: (_ . (_ (string|encapsed_string) @name)))) @def.constant
(property_declaration type: (_)? @type (property_element name: (_ (name) @name) @skip)) @def.field
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name) @local @object) @def.field
(assignment_expression left: (member_access_expression object: (variable_name = "$this") @object name: (name) @name) right: (_) @value) @def.field

; Imports
(namespace_use_declaration) @import
(require_expression|require_once_expression|include_expression|include_once_expression
  {binary_expression|parenthesized_expression} (string|encapsed_string ~ "*.php'" "*.php\"") @module @glob) @import

; Locals
(anonymous_function|arrow_function) @scope
(compound_statement) @block
(variable_name = "$this") @this
(simple_parameter|variadic_parameter type: (_)? @type name: (_) @local)
(simple_parameter|property_promotion_parameter default_value: (_)) @optional
(variadic_parameter|variadic_placeholder) @rest
(argument (variadic_unpacking)) @rest
(assignment_expression left: (variable_name) @local right: (_) @value)
(foreach_statement . (_) @elements . [(variable_name) @local (pair (variable_name) @local .)])
(catch_clause type: (_ . (_) @type) name: (_) @local)
(argument name: (_) @skip)
(declare_statement|named_label_statement|goto_statement) @skip
(scoped_property_access_expression scope: (_) @object name: (variable_name (name) @read))
(variable_name (name) @skip)

; Uses
; The markup around the code may be a template's, as Blade's is.
(text) @unparsed
(array_creation_expression . (array_element_initializer . (variable_name = "$this") @object)
  . (array_element_initializer . (string . (string_content) @read @quoted @result .)) .)
(relative_scope = "parent") @super
(relative_scope|name = "self" "static") @this
(function_call_expression function: [(name) @invoke (qualified_name (namespace_name)? @object (name) @invoke)] arguments: (_) @arguments)
(function_call_expression function: (variable_name) @call arguments: (_) @arguments)
(member_call_expression|nullsafe_member_call_expression object: (_) @object name: (name) @invoke arguments: (_) @arguments)
(scoped_call_expression scope: (_) @object name: (name) @invoke arguments: (_) @arguments)
(object_creation_expression . [(name = "self" "static") @this (name = "parent") @super] @invoke @object (arguments)? @arguments)
(object_creation_expression . [(name != "self" "static") @invoke (qualified_name (namespace_name)? @object (name) @invoke)]
  (arguments)? @arguments)
(member_access_expression|nullsafe_member_access_expression object: (_) @object name: (name) @read)
(class_constant_access_expression . (_) @object . (name != "class") @read)
(class_constant_access_expression "::" , (name = "class") @skip)
(named_type|base_clause|class_interface_clause|use_declaration|attribute (name != "self" "static") @mention @result)
(qualified_name (namespace_name)? @object (name) @mention)
(namespace_name (name) @object . (name) @mention @result)
(namespace_name . (name) @mention @result)
(variable_name != "$this") @read
(name) @read

; Values
(named_type|optional_type|qualified_name|namespace_name|parenthesized_expression|clone_expression (_) @same .)
(object_creation_expression . (_) @same)
(union_type . (named_type) @either . (named_type) @either .)
(union_type . (named_type) @same . (primitive_type) .)
(union_type . (primitive_type) . (named_type) @same .)
(assignment_expression right: (_) @same)
(subscript_expression . (_) @elements)
(binary_expression left: (_) @either operator: "??" right: (_) @either)
(primitive_type = "static") @this
(primitive_type != "mixed" "object" "static" "iterable") @builtin
(string|encapsed_string|array_creation_expression|integer) @builtin
