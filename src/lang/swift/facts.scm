; Definitions
(modifiers (attribute) @decorator)
(attribute (user_type = "Test")) @test
(attribute (user_type ~ "%*") @skip)
(class_declaration|protocol_declaration|function_declaration|init_declaration|property_declaration|typealias_declaration
  (modifiers (visibility_modifier = "private" "fileprivate"))) @private
(class_declaration declaration_kind: "extension" body: (_) @body
  name: (user_type . (type_identifier) @owner . (type_identifier) @name .) @type) @def.class @extension
(class_declaration declaration_kind: "extension" name: (user_type . (type_identifier) @name) @type body: (_) @body) @def.class @extension
(class_declaration declaration_kind: "extension" name: (_) @name @type body: (_) @body) @def.class @extension
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @def.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @def.enum
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @def.class
(protocol_declaration name: (_) @name body: (_) @body) @def.interface
(inheritance_specifier inherits_from: (_) @supertype)
(typealias_declaration (type_identifier) @name (_) @type .) @def.type
(associatedtype_declaration (type_identifier) @name) @def.type @declaration
(enum_entry name: (_) @name) @def.constant
(enum_type_parameters|tuple_type_item|tuple_expression (simple_identifier) @skip , ":")
(protocol_function_declaration) @declaration
(init_declaration !body) @declaration
(function_declaration|protocol_function_declaration "func" , _ @name "->" . (_) @type (function_body)? @body) @def.function
(function_declaration|protocol_function_declaration "func" , _ @name (function_body)? @body) @def.function
(init_declaration name: "init" @name body: (_)? @body) @def.method
(deinit_declaration "deinit" @name body: (_) @body) @def.method
(subscript_declaration "subscript" @name (computed_property) @body) @def.method
(macro_declaration (simple_identifier) @name) @def.macro
(source_file (property_declaration (value_binding_pattern = "let")) @constant)
(protocol_property_declaration name: (_ (simple_identifier) @name) (type_annotation)? @type) @def.field @declaration
(property_declaration name: (pattern . (simple_identifier) @name) . (type_annotation)? @type value: (_)? @value) @def.variable

; Imports
(import_declaration (identifier . (_) @module @glob) @skip) @import

; Locals
(statements|lambda_literal|for_statement|if_statement|while_statement|switch_entry|catch_block|computed_setter) @scope
(parameter|lambda_parameter external_name: (_) @skip)
(parameter|lambda_parameter name: (simple_identifier) @local . (user_type|optional_type|array_type|dictionary_type|existential_type|opaque_type)? @type)
(for_statement item: (pattern . (simple_identifier) @local .) collection: (_) @elements)
(if_statement|guard_statement|while_statement bound_identifier: (_ != "self") @local , "=" . (_) @value)
(pattern bound_identifier: (_) @local)
(pattern (pattern . (simple_identifier) @local .))
(computed_setter|willset_clause|didset_clause (simple_identifier) @local)
(type_parameter (type_identifier) @local.type . (_)? @type)
(value_argument_label|directive|availability_condition) @skip
(call_suffix name: (_) @skip)
(simple_identifier ~ "$*" "newValue" "oldValue" "defer") @skip

; Uses
(self_expression) @this
(simple_identifier|type_identifier = "Self" "self") @this
(super_expression) @super
(call_expression . (_) @elements (call_suffix ~ "[*"))
(call_expression . [
  (simple_identifier) @call
  (navigation_expression . (_) @object suffix: (_ suffix: (simple_identifier) @call))
  (prefix_expression operation: "." @object target: (simple_identifier) @call)] (call_suffix !~ "[*"))
(constructor_expression constructed_type: (user_type . (type_identifier) @invoke))
(navigation_expression . (_) @object suffix: (_ suffix: (simple_identifier != "self") @read))
(prefix_expression operation: "." @object target: (simple_identifier) @read)
(pattern "." @object , (simple_identifier) @read)
(user_type (type_identifier) @object . (type_identifier) @mention)
(type_identifier) @mention
(simple_identifier) @read

; Values
(user_type (type_identifier) @generic . (type_arguments (_) @argument .) .)
(user_type (type_identifier) @same .)
(type_annotation|optional_type|existential_type|opaque_type|try_expression|await_expression|as_expression (_) @same .)
(postfix_expression target: (_) @same)
(tuple_expression . (_) @same .)
(array_type|dictionary_type (_) @argument .)
(nil_coalescing_expression value: (_) @either if_nil: (_) @either)
(line_string_literal|multi_line_string_literal|integer_literal|real_literal|array_literal|dictionary_literal) @builtin
