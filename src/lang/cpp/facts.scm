; Definitions
(template_declaration|linkage_specification) @wrapper
(attribute_declaration) @skip
(namespace_definition name: (namespace_identifier) @name body: (_) @body) @def.module @namespace
(namespace_definition name: (nested_namespace_specifier . (_) @owner {nested_namespace_specifier} (namespace_identifier) @name .)
  body: (_) @body) @def.module @namespace
(namespace_definition !name body: (_ {template_declaration} (function_definition|declaration|class_specifier|struct_specifier) @private))
(class_specifier body: (_) @body name: {template_type} (type_identifier) @name) @def.class
(class_specifier body: (_) @body name: (qualified_identifier scope: (_) @owner name: {template_type} (type_identifier) @name)) @def.class
(struct_specifier|union_specifier body: (_) @body name: (template_type name: (_) @name)) @def.struct
(struct_specifier|union_specifier body: (_) @body
  name: (qualified_identifier scope: (_) @owner name: {template_type} (type_identifier) @name)) @def.struct
(base_class_clause (type_identifier|template_type|qualified_identifier) @supertype)
(alias_declaration name: (_) @name type: (_) @type) @def.type
(concept_definition name: (_) @name) @def.interface

; `TEST(Suite, Name) {…}`
(function_definition !type body: (_) @body declarator: (function_declarator declarator: (identifier ~ "*TEST*") @skip
  parameters: (_ . (_ !declarator type: (_) @owner) . (_ !declarator type: (_) @name) .))) @def.function @test
(function_definition type: (_)? @type body: (_)? @body declarator: {pointer_declarator|reference_declarator|attributed_declarator}
  (function_declarator parameters: (_) @parameters declarator: [
    (identifier|field_identifier|operator_name|destructor_name) @name
    (template_function|template_method name: (_) @name)
    (qualified_identifier scope: (_) @owner name: [
      {template_function} (identifier|operator_name|destructor_name) @name
      (qualified_identifier scope: (_) @owner name: {qualified_identifier|template_function} (identifier|operator_name|destructor_name) @name)])
  ])) @def.function
(function_definition body: (_)? @body declarator: [
  (operator_cast "operator" @name type: (_) @name)
  (qualified_identifier scope: (_) @owner name: (operator_cast "operator" @name type: (_) @name))]) @def.function
(destructor_name (identifier) @skip)
(friend_declaration (declaration declarator: (_) @skip))
; In a function, `Lock guard(mutex);` is a variable, though it reads like a prototype.
(compound_statement (declaration type: (_) @type declarator: (function_declarator declarator: (identifier) @local
  parameters: (_ (_)) @tokens @skip)))
(field_declaration|declaration type: (_)? @type declarator: {pointer_declarator|reference_declarator|attributed_declarator}
  (function_declarator parameters: (_) @parameters
    declarator: {template_function|template_method} (identifier|field_identifier|operator_name|destructor_name) @name)) @def.function @declaration
(declaration declarator: (operator_cast "operator" @name type: (_) @name)) @def.function @declaration
(field_declaration|declaration (type_qualifier = "constexpr")) @constant
(field_declaration type: (_) @type declarator: (reference_declarator {pointer_declarator} (field_identifier) @name)) @def.field
(declaration type: (_) @type declarator: (init_declarator value: (_) @value
  declarator: {pointer_declarator|reference_declarator|array_declarator} [
    (identifier) @name (qualified_identifier scope: (_) @owner name: (identifier) @name)])) @def.variable
(declaration type: (_) @type declarator: (reference_declarator (identifier) @name)) @def.variable

; Locals
(lambda_expression|for_range_loop|catch_clause|if_statement|while_statement) @scope
(placeholder_type_specifier) @skip
(declaration type: (_) @type declarator: {pointer_declarator|reference_declarator} (identifier) @name value: (_) @value) @def.variable
(structured_binding_declarator (identifier) @local)
(for_range_loop type: (_) @type declarator: {pointer_declarator|reference_declarator} (identifier) @local right: (_) @elements)
(parameter_declaration|optional_parameter_declaration|variadic_parameter_declaration type: (_) @type
  declarator: {pointer_declarator|reference_declarator|variadic_declarator} (identifier) @local)
(optional_parameter_declaration) @optional
(parameter_pack_expansion) @rest
(type_parameter_declaration|variadic_type_parameter_declaration|optional_type_parameter_declaration . (type_identifier) @local.type)
(lambda_capture_initializer left: (_) @local right: (_) @value)

; Uses
(this) @this
(call_expression function: {qualified_identifier} (template_function
  name: (_ = "make_unique" "make_shared" "static_cast" "dynamic_cast" "reinterpret_cast" "const_cast") @skip
  arguments: (_ . (_) @same)))
(call_expression arguments: (_) @arguments function: [
  (template_function name: (_) @call)
  (field_expression argument: (_) @object field: {dependent_name} (template_method name: (_) @call))
  {qualified_identifier} (qualified_identifier scope: (_) @object name: {template_function} (identifier) @invoke)])
(call_expression function: (qualified_identifier !scope name: (identifier) @invoke) arguments: (_) @arguments)
(new_expression arguments: (_)? @arguments type: {qualified_identifier|template_type} (type_identifier) @invoke)
(declaration type: {qualified_identifier|template_type} (type_identifier) @invoke
  declarator: (init_declarator value: (argument_list) @arguments))
; These are calls if what they name is a class.
(declaration declarator: (init_declarator declarator: (identifier) value: (initializer_list) @arguments) type: [
  {template_type} (type_identifier) @mention
  (qualified_identifier scope: (_) @object name: {template_type} (type_identifier) @mention) @result])
(compound_literal_expression type: {template_type} (type_identifier) @mention value: (_) @arguments)
(call_expression arguments: (_) @arguments function: {qualified_identifier} (template_function name: (_ = "make_unique" "make_shared")
  arguments: (_ . (type_descriptor type: (type_identifier) @mention @result))))
(field_initializer . [
  {template_method} (field_identifier) @read
  (qualified_identifier scope: (_) @object name: {template_method} (field_identifier) @read)]
  (argument_list|initializer_list) @arguments)
(qualified_identifier scope: (_) @object name: [(identifier) @read {template_type} (type_identifier) @mention])
(namespace_identifier) @mention

; Values
(qualified_identifier name: (template_type|qualified_identifier) @same)
(template_type name: (_) @generic arguments: (_ . (_) @argument .))
(template_type name: (_ ~ "*map") @generic arguments: (_ (_) @argument .))
(template_type|qualified_identifier name: (_) @same)
(class_specifier name: (_) @same)
(subscript_expression argument: (_) @elements)
