; Definitions
(file_scoped_namespace_declaration name: (_) @package)
(namespace_declaration name: (_) @name @package body: (_) @body) @def.module @namespace
(attribute_list) @decorator
(attribute_list (attribute name: (_ = "Fact" "Theory" "Test" "TestCase" "TestMethod"))) @test
(class_declaration|struct_declaration|record_declaration|enum_declaration|method_declaration|constructor_declaration
  |field_declaration|property_declaration (modifier = "private" "file")) @private
(class_declaration name: (_) @name body: (_)? @body) @def.class
(record_declaration "struct" name: (_) @name body: (_)? @body) @def.struct
(record_declaration name: (_) @name body: (_)? @body) @def.class
(struct_declaration name: (_) @name body: (_)? @body) @def.struct
(interface_declaration name: (_) @name body: (_)? @body) @def.interface
(enum_declaration name: (_) @name body: (_)? @body) @def.enum
(delegate_declaration name: (_) @name) @def.type
(base_list [(identifier|generic_name|qualified_name) @supertype (primary_constructor_base_type type: (_) @supertype)])
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @def.field))
(class_declaration|struct_declaration (parameter_list (parameter type: (_) @type name: (_) @local)))
(enum_member_declaration name: (_) @name) @def.constant
; An extension method qualifies under the type that it extends.
(method_declaration returns: (_) @type name: (_) @name body: (_) @body parameters: (_ . (parameter (modifier = "this")
  type: {nullable_type} [(identifier|predefined_type|array_type|qualified_name) @owner (generic_name . (_) @owner)])) @parameters) @def.method
(extension_declaration (receiver_parameter
  type: {nullable_type} [(identifier|predefined_type|array_type|qualified_name) @owner (generic_name . (_) @owner)]) (extension_body [
    (method_declaration returns: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @def.method
    (property_declaration type: (_) @type name: (_) @name) @def.field]))
(method_declaration returns: (_) @type name: (_) @name parameters: (_) @parameters body: (_) @body) @def.method
(method_declaration returns: (_) @type name: (_) @name parameters: (_) @parameters) @def.method @declaration
(constructor_declaration|destructor_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @def.method
(local_function_statement type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @def.function
(operator_declaration type: (_) @type operator: _ @name body: (_)? @body) @def.method
(conversion_operator_declaration "operator" @name type: (_) @name @type body: (_)? @body) @def.method
(indexer_declaration type: (_) @type "this" @name (accessor_list|arrow_expression_clause) @body) @def.method
(property_declaration|event_declaration type: (_) @type name: (_) @name) @def.field
(field_declaration (modifier = "const")) @constant
(field_declaration|event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @def.field

; Imports
(using_directive name: (_) @alias (qualified_name qualifier: (_) @module name: {generic_name} (identifier) @member)) @import
(using_directive "global" @member !name (identifier|qualified_name) @module @glob) @import
(using_directive !"global" !name (identifier|qualified_name) @module @glob) @import

; Locals
(block|lambda_expression|anonymous_method_expression|for_statement|foreach_statement|catch_clause|using_statement
  |switch_expression_arm|query_expression|accessor_declaration) @scope
(implicit_type) @skip
(identifier = "dynamic") @skip
(variable_declaration type: (_) @type (variable_declarator name: (_) @local . (_)? @value))
(foreach_statement type: (_) @type left: (identifier) @local right: (_) @elements)
(parameter|receiver_parameter|catch_declaration|declaration_expression|declaration_pattern|recursive_pattern type: (_)? @type name: (_) @local)
(parameter_list type: (_) @type name: (_) @local @rest)
(parameter_list type: (_) @uncounted)
(parameter "=") @optional
(parameter (modifier = "params")) @rest
(parameter (modifier = "this")) @optional
(implicit_parameter) @local
(from_clause|let_clause|join_clause|var_pattern|parenthesized_variable_designation name: (_) @local)
(type_parameter name: (_) @local.type)
(argument|attribute_argument|tuple_element name: (_) @skip)
(preproc_if|preproc_pragma|labeled_statement . (identifier) @skip)

; Uses
(member_access_expression expression: "this" @this)
(member_access_expression expression: "base" @super)
(invocation_expression arguments: (_) @arguments function: [
  {generic_name} (identifier) @call
  (member_access_expression expression: _ @object name: {generic_name} (identifier) @call)])
(conditional_access_expression condition: (_) @object {invocation_expression|member_access_expression|conditional_access_expression}
  (invocation_expression function: (member_binding_expression name: {generic_name} (identifier) @call) arguments: (_) @arguments) @result)
(conditional_access_expression condition: (_) @object {invocation_expression|member_access_expression|conditional_access_expression}
  (member_binding_expression name: (identifier) @read) @result)
(object_creation_expression arguments: (_)? @arguments type: [
  {generic_name} (identifier) @invoke (qualified_name qualifier: (_) @object name: {generic_name} (identifier) @invoke)])
(constructor_initializer ["base" @super "this" @this] @invoke @object (argument_list) @arguments)
(base_list . (identifier) @mention . (argument_list) @arguments)
(primary_constructor_base_type type: (identifier) @mention (argument_list) @arguments)
; `new(…)` is of the type that its place asks for.
(variable_declaration|property_declaration type: (_) @object {variable_declarator|arrow_expression_clause}
  (implicit_object_creation_expression "new" @invoke (argument_list) @arguments) @result)
(method_declaration returns: (_) @object body: {arrow_expression_clause|block|if_statement|return_statement}
  (implicit_object_creation_expression "new" @invoke (argument_list) @arguments) @result)
(assignment_expression left: (_) @object right: (implicit_object_creation_expression "new" @invoke (argument_list) @arguments) @result)
(implicit_object_creation_expression "new" @invoke (argument_list) @arguments @object)
(object_creation_expression type: (_) @object initializer: (_ (assignment_expression left: (identifier) @read) @result))
(member_access_expression expression: _ @object name: (identifier) @read)
(qualified_name qualifier: (_) @object name: {generic_name} (identifier) @mention)
(variable_declaration|parameter|property_declaration|nullable_type|array_type|cast_expression|foreach_statement|typeof_expression
  |declaration_pattern|catch_declaration|local_function_statement|indexer_declaration|operator_declaration type: (identifier) @mention)
(method_declaration returns: (identifier) @mention)
(argument|assignment_expression (generic_name (identifier) @read @result))
(generic_name|type_argument_list|base_list|attribute (identifier) @mention)
(identifier) @read

; Values
(generic_name . (_) @generic (type_argument_list (_) @argument .))
(nullable_type|ref_type|cast_expression|object_creation_expression type: (_) @same)
(as_expression right: (_) @same)
(parenthesized_expression|await_expression|postfix_unary_expression . (_) @same)
(conditional_access_expression (_) @same .)
(array_type type: (_) @argument)
(element_access_expression expression: (_) @elements)
(conditional_expression consequence: (_) @either alternative: (_) @either)
(binary_expression left: (_) @either operator: "??" right: (_) @either)
; A named argument may stand in any place, so its type tells nothing.
(argument !name (_) @same .)
(predefined_type != "object") @builtin
(string_literal|verbatim_string_literal|raw_string_literal|interpolated_string_expression|integer_literal|real_literal
  |boolean_literal|character_literal|typeof_expression) @builtin
