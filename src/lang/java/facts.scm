; Definitions
(package_declaration (identifier|scoped_identifier) @package)
(annotation|marker_annotation) @decorator
(annotation|marker_annotation name: (_ = "Test" "ParameterizedTest")) @test
(class_declaration|interface_declaration|enum_declaration|record_declaration|method_declaration|constructor_declaration
  |field_declaration (modifiers "private")) @private
(class_declaration|record_declaration name: (_) @name body: (_) @body) @def.class
(interface_declaration|annotation_type_declaration name: (_) @name body: (_) @body) @def.interface
(enum_declaration name: (_) @name body: (_) @body) @def.enum
(superclass (_) @supertype)
(super_interfaces|extends_interfaces (type_list (_) @supertype))
(object_creation_expression type: {generic_type} [(type_identifier) @name (scoped_type_identifier (_) @name .)]
  type: (_) @supertype (class_body) @body) @def.class @extension
(method_declaration type: (_) @type name: (_) @name parameters: (_) @parameters body: (_) @body) @def.method
(method_declaration type: (_) @type name: (_) @name parameters: (_) @parameters) @def.method @declaration
(annotation_type_element_declaration type: (_) @type name: (_) @name) @def.method @declaration
(constructor_declaration|compact_constructor_declaration name: (_) @name parameters: (_)? @parameters body: (_) @body) @def.method
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @def.field @property))
(enum_constant name: (_) @name body: (_)? @body) @def.constant
(field_declaration (modifiers "static" "final") type: (_) @type declarator: (_ name: (_) @name)) @def.constant
(constant_declaration type: (_) @type declarator: (_ name: (_) @name)) @def.constant
(field_declaration type: (_) @type declarator: (_ name: (_) @name)) @def.field
(static_initializer) @fold

; Imports
(import_declaration (identifier|scoped_identifier) @module (asterisk) @glob) @import
(import_declaration (scoped_identifier scope: (_) @module name: (_) @member) !(asterisk)) @import
(module_declaration) @skip

; Locals
(block|lambda_expression|for_statement|enhanced_for_statement|catch_clause|try_with_resources_statement) @scope
(type_identifier = "var") @skip
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @local value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @local value: (_) @elements)
(formal_parameter|resource type: (_) @type name: (_) @local value: (_)? @value)
(spread_parameter (variable_declarator name: (_) @local)) @rest
(catch_formal_parameter (catch_type . (_) @type) name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern|record_pattern_component . (_) @type . (identifier) @local)
(lambda_expression parameters: {inferred_parameters} (identifier) @local)
(type_parameter (type_identifier) @local.type (type_bound . (_) @type)?)
(labeled_statement|break_statement|continue_statement (identifier) @skip)
(element_value_pair key: (_) @skip)

; Uses
(this) @this
(super) @super
(method_invocation object: (_)? @object name: (_) @invoke arguments: (_) @arguments)
(object_creation_expression arguments: (_) @arguments
  type: {generic_type} [(type_identifier) @invoke (scoped_type_identifier . (_) @object (_) @invoke .)])
(explicit_constructor_invocation constructor: (_) @invoke @object arguments: (_) @arguments)
(record_pattern . (identifier ~ "*.*") @mention @dotted @result) @object
(record_pattern . (identifier) @mention @result)
(method_reference . (_) @object "new" @invoke @result)
(method_reference . (_) @object (identifier) @read .)
(field_access object: (_) @object field: (identifier) @read)
(scoped_type_identifier . (_) @object (_) @mention .)
(scoped_identifier scope: (_) @object name: (_) @read)
(annotation|marker_annotation name: (identifier) @mention)
(identifier) @read
(type_identifier) @mention

; Values
(generic_type . (_) @generic (type_arguments (_) @argument .))
(generic_type|parenthesized_expression . (_) @same)
(wildcard|annotated_type (_) @same .)
(cast_expression type: (_) @same)
(array_type element: (_) @argument)
(array_creation_expression type: (_) @argument)
(array_access array: (_) @elements)
(ternary_expression consequence: (_) @either alternative: (_) @either)
(string_literal|class_literal|null_literal|binary_expression|integral_type|floating_point_type|boolean_type|void_type
  |character_literal|true|false|decimal_integer_literal|hex_integer_literal|decimal_floating_point_literal) @builtin
(unary_expression operand: (_) @same)
