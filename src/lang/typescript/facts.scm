; Definitions
(program {lexical_declaration} (function_declaration|function_signature|class_declaration|interface_declaration
  |type_alias_declaration|variable_declarator) @private)
(method_definition|method_signature|public_field_definition|required_parameter (accessibility_modifier = "private")) @private
(function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @def.function @declaration
(class_body|interface_body (method_signature|abstract_method_signature
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @def.method @declaration)
(interface_body (property_signature name: (_) @name type: (_)? @type) @def.field)
(type_alias_declaration value: {intersection_type} (object_type [
  (method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @def.method @declaration
  (property_signature name: (_) @name type: (_)? @type) @def.field]))
(interface_declaration name: (_) @name body: (_) @body) @def.interface
(type_alias_declaration name: (_) @name value: (object_type) @body) @def.type
(type_alias_declaration name: (_) @name value: (_) @type) @def.type
(type_alias_declaration value: (_) @fold)
(enum_declaration name: (_) @name body: (_) @body) @def.enum
(enum_body [(property_identifier) @name @def.constant (enum_assignment name: (_) @name) @def.constant])
(internal_module|module name: (_) @name body: (_) @body) @def.module
(extends_clause value: (_) @supertype)
(implements_clause|extends_type_clause (_) @supertype)
(required_parameter|optional_parameter [(accessibility_modifier) "readonly"]
  pattern: (identifier) @name @local type: (_)? @type) @def.field

; Imports
(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import

; Locals
(function_type|constructor_type|call_signature|construct_signature|method_signature|index_signature) @scope
(required_parameter|optional_parameter pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(required_parameter|optional_parameter type: (_) @object pattern: (object_pattern
  {object_assignment_pattern} (shorthand_property_identifier_pattern) @read @local @value))
(required_parameter value: (_)) @optional
(optional_parameter) @optional
(required_parameter pattern: (rest_pattern)) @rest
(required_parameter pattern: (this)) @uncounted
(type_parameter name: (_) @local.type constraint: (_)? @type)
(mapped_type_clause|infer_type . (type_identifier) @local.type)
(index_signature name: (_) @local)

; Uses
(this_type) @this
(nested_type_identifier module: (_) @object name: (_) @mention)
(nested_identifier object: (_) @object property: (_) @read)
(type_identifier) @mention

; Values
(generic_type name: (_) @generic type_arguments: (_ (_) @argument .))
(array_type . (_) @argument)
(union_type|intersection_type . (_) @either . (_) @either)
(as_expression . (_) . (_) @same)
(type_annotation|constraint|parenthesized_type|readonly_type|union_type|type_query|non_null_expression
  |as_expression|satisfies_expression|instantiation_expression . (_) @same)
(predefined_type != "any" "unknown" "object") @builtin
(literal_type) @builtin
