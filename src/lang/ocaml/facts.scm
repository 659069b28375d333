; Imports
(open_module module: (module_path) @module @glob) @import
(include_module module: (module_path) @module @glob) @import
(module_definition (module_binding (module_name) @alias body: (module_path) @module)) @import

; Definitions
(value_definition|type_definition|module_definition|class_definition|class_type_definition) @wrapper
(value_definition|type_definition|module_definition "and" ["let" "rec" "type" "module" "and"] @decorator)
(module_binding (module_name) @name body: (_)? @body) @def.module
(module_binding module_type: (module_type_path) @supertype)
(module_type_definition (module_type_name) @name body: (_)? @body) @def.interface
(type_binding name: (type_constructor) @name body: (record_declaration) @body) @def.struct
(type_binding name: (type_constructor) @name body: (variant_declaration) @body) @def.enum
(type_binding name: (type_constructor) @name) @def.type
(exception_definition (constructor_declaration . (constructor_name) @name)) @def.type
(constructor_declaration . (constructor_name) @name) @def.constant
(field_declaration (field_name) @name type: (_)? @type) @def.field
(class_binding (class_name) @name body: (_)? @body) @def.class
(class_type_binding (class_type_name) @name body: (_)? @body) @def.interface
(inheritance_definition class: (_) @supertype)
(method_definition (method_name) @name body: (_)? @body) @def.method
(method_specification (method_name) @name) @def.method @declaration
(instance_variable_definition (instance_variable_name) @name) @def.field
(external [(value_name) @name (parenthesized_operator . (_) @name)]) @def.function @declaration
(value_specification [(value_name) @name (parenthesized_operator . (_) @name)] type: (function_type)) @def.function @declaration
(value_specification (value_name) @name) @def.variable @declaration
(let_binding pattern: [(value_name) @name (parenthesized_operator . (_) @name)] (parameter) body: (_) @body) @def.function
(let_binding pattern: [(value_name) @name (parenthesized_operator . (_) @name)] body: (fun_expression|function_expression) @body) @def.function
(let_binding pattern: [(value_name) @name (parenthesized_operator . (_) @name)] body: (_)? @value) @def.variable
(let_binding pattern: {tuple_pattern|parenthesized_pattern|typed_pattern|record_pattern|field_pattern} (value_name) @name) @def.variable
(value_definition (let_binding pattern: (unit))) @fold

; Locals
(let_expression|fun_expression|match_case|for_expression) @scope
(object_expression self: (_) @local @this)
(typed_pattern pattern: (value_pattern) @local type: (_) @type)
(field_pattern . (field_path (field_name) @local .) .)
(value_pattern) @local
(attribute|item_attribute|floating_attribute) @skip

; Uses
(application_expression function: (value_path (module_path)? @object (value_name) @call))
(infix_expression operator: (_ = "|>") right: (value_path (module_path)? @object (value_name) @call))
(infix_expression left: (value_path (module_path)? @object (value_name) @call) operator: (_ = "@@"))
(infix_expression operator: (_ != "=" "<>" "+" "-" "*" "/" "^" "@" "<" ">" "<=" ">=" "&&" "||" "|>" "@@" ":=") @call)
(method_invocation object: (_) @object method: (_) @call)
(field_get_expression record: (_) @object field: (_ (field_name) @read))
(value_path|constructor_path|field_path (module_path)? @object (value_name|constructor_name|field_name) @read)
(type_constructor_path|module_type_path|class_path (extended_module_path|module_path)? @object
  (type_constructor|module_type_name|class_name) @mention)
(module_path|extended_module_path (module_path|extended_module_path)? @object (module_name) @mention)
(instance_variable_name) @read

; Values
(parenthesized_expression . (_) @same)
(new_expression (class_path) @same)
(string|number) @builtin
