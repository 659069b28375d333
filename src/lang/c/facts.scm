; Definitions
(function_definition|declaration (storage_class_specifier = "static")) @private
(declaration (storage_class_specifier = "extern")) @declaration
(function_definition type: (_)? @type body: (_) @body
  declarator: {pointer_declarator|parenthesized_declarator|attributed_declarator|function_declarator}
    (function_declarator declarator: {parenthesized_declarator} (identifier) @name parameters: (_) @parameters)) @def.function
(declaration type: (_) @type declarator: {pointer_declarator|attributed_declarator}
  (function_declarator declarator: (identifier) @name parameters: (_) @parameters)) @def.function @declaration
(declaration type: (_) @type declarator: [
  (init_declarator declarator: {pointer_declarator|array_declarator|function_declarator|parenthesized_declarator} (identifier) @name
    value: (_) @value)
  {pointer_declarator|array_declarator|function_declarator|parenthesized_declarator} (identifier) @name]) @def.variable
(type_definition type: (struct_specifier|union_specifier !name body: (_) @body) declarator: (type_identifier) @name) @def.struct
(type_definition type: (enum_specifier !name body: (_) @body) declarator: (type_identifier) @name) @def.enum
(type_definition type: (_) @type
  declarator: {pointer_declarator|array_declarator|function_declarator|parenthesized_declarator} (type_identifier|primitive_type) @name) @def.type
(struct_specifier|union_specifier name: (type_identifier) @name body: (_) @body) @def.struct
(enum_specifier name: (_) @name body: (_) @body) @def.enum
(enumerator name: (_) @name) @def.constant
(field_declaration type: (_) @type
  declarator: {pointer_declarator|array_declarator|function_declarator|parenthesized_declarator} (field_identifier) @name) @def.field
(preproc_def|preproc_function_def name: (_) @name) @def.macro

; Imports
(preproc_include path: (string_literal|system_lib_string) @module @glob) @import

; Locals
(compound_statement|for_statement) @scope
(type_identifier = "typeof" "__typeof" "__typeof__") @skip
(parameter_declaration type: (_) @type
  declarator: {pointer_declarator|array_declarator|function_declarator|parenthesized_declarator} (identifier) @local)
(parameter_declaration = "void") @uncounted
(variadic_parameter|variadic_parameter_declaration) @rest
(preproc_params (identifier) @local)
(attribute_specifier|ms_declspec_modifier) @skip

; Uses
(call_expression arguments: (_) @arguments function: {parenthesized_expression|pointer_expression} [
  (identifier) @call
  (field_expression argument: (_) @object field: (_) @call)])
(field_expression argument: (_) @object field: (_) @read)
(declaration type: (_) @object declarator: (init_declarator
  value: {initializer_list} (initializer_pair . (field_designator (_) @read))))
(field_designator (_) @read @result) @object
(initializer_list) @slots
; After a designator, or a macro that may stand for several elements, places cannot be counted.
(initializer_list [(initializer_pair) (call_expression function: (identifier !~ "*%*"))] @rest)
(preproc_def|preproc_function_def value: (_) @tokens)
(identifier) @read
(type_identifier) @mention

; Values
(struct_specifier|union_specifier name: (_) @same)
(cast_expression|type_descriptor type: (_) @same)
(parenthesized_expression . (_) @same)
(pointer_expression|subscript_expression argument: (_) @same)
(primitive_type|sized_type_specifier) @builtin
