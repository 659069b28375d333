; Definitions
(package_clause name: (_) @package)
(annotation) @decorator
(annotation name: (_ = "Test")) @test
(class_definition|object_definition|trait_definition|function_definition|val_definition|var_definition|type_definition
  (modifiers (access_modifier = "private" "private[this]"))) @private
(package_object name: (_) @name body: (_)? @body) @def.module @namespace
; The methods of an implicit class qualify under the type that it wraps.
(class_definition (modifiers "implicit")
  class_parameters: (_ . (class_parameter type: [(type_identifier|stable_type_identifier) @owner (generic_type type: (_) @owner)]))
  body: (_ (function_definition name: (_) @name return_type: (_)? @type body: (_) @body @value) @def.function))
(class_definition|object_definition name: (_) @name body: (_)? @body) @def.class
(trait_definition name: (_) @name body: (_)? @body) @def.trait
(enum_definition name: (_) @name body: (_) @body) @def.enum
(simple_enum_case name: (_) @name) @def.constant
(full_enum_case name: (_) @name) @def.class
(extends_clause type: (type_identifier|generic_type|stable_type_identifier) @supertype)
(instance_expression . {generic_type|compound_type} (type_identifier) @name @supertype (template_body) @body) @def.class @extension
(extension_definition parameters: (_ . (parameter type: [(type_identifier) @name (generic_type type: (_) @name)] @type))) @def.class @extension
(type_definition name: (_) @name type: (_)? @type) @def.type
(class_parameter name: (_) @name type: (_)? @type) @def.field
(function_definition|function_declaration !(parameters)) @property
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body @value) @def.function
(function_declaration name: (_) @name return_type: (_)? @type) @def.function @declaration
(given_definition name: (_) @name return_type: (_)? @type) @def.variable
(val_definition pattern: (identifier ~ "^*") @name type: (_)? @type value: (_) @value) @def.constant
(val_definition|var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @def.variable
(val_definition|var_definition pattern: {tuple_pattern|identifiers|case_class_pattern} (identifier) @name) @def.variable
(val_declaration|var_declaration name: (_) @name type: (_) @type) @def.variable @declaration

; Imports
(import_declaration|export_declaration) @import

; Locals
(block|indented_block|lambda_expression|for_expression|case_clause|extension_definition) @scope
(parameter|binding name: (_) @local type: (_)? @type)
(lambda_expression parameters: (identifier) @local)
(enumerator . (identifier) @local "<-" . (_) @elements)
(enumerator . (identifier) @local "=" . (_) @value)
(typed_pattern pattern: (identifier) @local type: (_) @type)
(case_clause pattern: (identifier !~ "^*") @local)
(case_class_pattern|tuple_pattern|capture_pattern (identifier !~ "^*") @local)
(infix_pattern left: (identifier !~ "^*") @local)
(infix_pattern right: (identifier !~ "^*") @local)
(type_parameters|covariant_type_parameter|contravariant_type_parameter name: (identifier) @local.type)
(arguments (assignment_expression left: (identifier) @skip))
(access_qualifier|end_marker) @skip

; Uses
(identifier = "this") @this
(identifier = "super") @super
(call_expression function: {generic_function} [(identifier) @call (field_expression value: (_) @object field: (_) @call)])
(instance_expression . {generic_type} [(type_identifier) @invoke (stable_type_identifier . (_) @object (_) @invoke .)])
(infix_expression left: (_) @object operator: (_ != "==" "!=" "&&" "||" "->" "<" ">" "<=" ">=") @call)
(field_expression value: (_) @object field: (_) @read)
(stable_type_identifier . (_) @object (_) @mention .)
(stable_identifier . (_) @object (_) @read .)
(interpolated_string_expression interpolator: (_) @skip)
(identifier) @read
(type_identifier) @mention

; Values
(generic_type type: (_) @generic type_arguments: (_ (_) @argument .))
(call_expression|generic_function function: (call_expression|generic_function) @same)
(parenthesized_expression|lazy_parameter_type . (_) @same)
(repeated_parameter_type type: (_) @argument)
(string|interpolated_string_expression|integer_literal|floating_point_literal|boolean_literal) @builtin
