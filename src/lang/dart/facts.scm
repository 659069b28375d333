; Definitions
(annotation) @decorator
(member_declaration) @wrapper
(class_declaration name: (_) @name body: (_)? @body) @def.class
(class_declaration (mixin_application_class . (identifier) @name)) @def.class
(mixin_declaration name: (_) @name body: (_) @body) @def.trait
(enum_declaration name: (_) @name body: (_) @body) @def.enum
(extension_declaration class: (type . (_) @name) @type body: (_) @body) @def.class @extension
(extension_declaration name: (_) @skip)
(extension_type_declaration name: {extension_type_name} (identifier) @name body: (_) @body) @def.class
(superclass|mixins|interfaces|mixin_declaration|mixin_application (type) @supertype)
(type_alias (type_identifier) @name "=" . (_) @type) @def.type
(type_alias (type_identifier) @name) @def.type
(enum_entry name: (_) @name) @def.constant
(getter_declaration|setter_declaration|external_getter_declaration) @property
(method_declaration|declaration {method_signature} (getter_signature|setter_signature)) @property
(declaration (function_signature|getter_signature|setter_signature|operator_signature)) @declaration
(external_function_declaration|external_getter_declaration|external_setter_declaration) @declaration
(function_declaration|getter_declaration|setter_declaration|method_declaration|declaration|local_function_declaration
  |external_function_declaration|external_getter_declaration|external_setter_declaration (function_body)? @body {method_signature} [
    (function_signature|getter_signature|setter_signature return_type: (_)? @type name: (_) @name)
    (operator_signature return_type: (_)? @type operator: _ @name)
    (constructor_signature|constant_constructor_signature|factory_constructor_signature|redirecting_factory_constructor_signature
      name: (identifier) @type name: (identifier) @name . (formal_parameter_list))]) @def.function
(top_level_variable_declaration|declaration "const") @constant
(top_level_variable_declaration|declaration (type)? @type (static_final_declaration_list|initialized_identifier_list
  (_ name: (_) @name value: (_)? @value))) @def.variable

; Imports
(import_specification uri: {configurable_uri} (uri) @module alias: (_) @alias) @import
(import_specification !alias uri: {configurable_uri} (uri) @module (combinator "show" (identifier) @member)) @import
(import_specification !alias uri: {configurable_uri} (uri) @module @glob !(combinator "show")) @import
(library_export|part_directive|part_of_directive {configurable_uri} (uri) @module @glob) @import
(library_name|part_of_directive|combinator|configuration_uri) @skip

; Locals
(block|function_expression|for_statement|for_element|switch_expression_case|switch_statement_case) @scope
(initialized_variable_declaration (type)? @type name: (_) @local value: (_)? @value)
(initialized_identifier name: (_) @local value: (_)? @value)
(for_statement|for_element (type)? @type name: (_) @local value: (_) @elements)
(formal_parameter|variable_pattern (type)? @type (identifier) @local)
(field_formal_parameter|super_formal_parameter name: (_) @read)
(catch_clause (identifier) @local)
(type_parameter name: (_) @local.type bound: (_)? @type)
(label) @skip
(type = "dynamic" "Object" "Object?") @skip
(typed_identifier name: (_) @skip)

; Uses
(member_expression object: "this" @this)
(member_expression object: "super" @super)
(call_expression function: {instantiation_expression} [
  (identifier) @call
  (member_expression|null_aware_member_expression object: _ @object property: (_) @call)])
(cascade . (_) @object (cascade_section (cascade_call_expression property: (_) @call) @result))
(new_expression|const_object_expression type: (_) @object constructor: (_) @invoke)
(new_expression|const_object_expression type: (type . (type_identifier) @object . (type_identifier) @invoke))
(new_expression|const_object_expression !constructor type: (type . (type_identifier) @invoke))
(member_expression|null_aware_member_expression|assignable_expression|cascade_member_expression object: _ @object property: (_) @read)
(type (type_identifier) @object . (type_identifier) @mention @result)
(constructor_signature|constant_constructor_signature|factory_constructor_signature|redirecting_factory_constructor_signature
  . (identifier) @mention)
(type_identifier) @mention
(identifier|identifier_dollar_escaped) @read

; Values
(type (type_identifier) @generic . (type_arguments (_) @argument .))
(type|type_cast_expression|type_cast|await_expression|parenthesized_expression (_) @same .)
(unary_expression . (await_expression) @same)
(cascade|null_assertion_expression . (_) @same)
(index_expression|null_aware_index_expression object: (_) @elements)
(if_null_expression . (_) @either (_) @either .)
(string_literal|list_literal|set_or_map_literal|decimal_integer_literal|void_type) @builtin
