; Definitions
(implementation_definition) @wrapper
(class_interface|class_implementation . (identifier) @name @type category: (_) @skip) @def.class @extension
(class_interface . (identifier) @name @type , "(") @def.class @extension
(class_interface !"(" . (identifier) @name) @def.class @declaration
(class_implementation !"(" . (identifier) @name) @def.class
(protocol_declaration . (identifier) @name) @def.interface
(class_interface|class_implementation superclass: (_) @mention @supertype)
(class_interface (parameterized_arguments {type_name} (type_identifier) @supertype))
(protocol_reference_list (identifier) @mention @supertype)
(class_declaration|protocol_forward_declaration (identifier) @mention)
(method_definition . (method_type)? @type . (identifier) @name (compound_statement) @body) @def.method
(method_declaration . (method_type)? @type . (identifier) @name) @def.method @declaration
(method_definition|method_declaration (method_parameter) . (identifier) @skip)
(property_declaration (struct_declaration (type_identifier|typedefed_specifier|primitive_type|generic_specifier)? @type
  (struct_declarator {pointer_declarator|function_declarator|parenthesized_declarator|block_pointer_declarator} (identifier) @name))) @def.field
(instance_variable (struct_declaration . (_) @type (struct_declarator {pointer_declarator|array_declarator} (identifier) @name))) @def.field
(property_attributes_declaration|availability_attribute_specifier) @skip
(type_definition declarator: (function_declarator declarator: (_ (block_pointer_declarator declarator: (_) @name)))) @def.type

; Imports
(module_import path: (_) @module @glob) @import

; Locals
(block_literal|catch_clause) @scope
(method_parameter (method_type)? @type (identifier) @local)
(for_statement type: (_) @type {pointer_declarator} (identifier) @local , "in")
(declaration|parameter_declaration declarator: {init_declarator|function_declarator|parenthesized_declarator}
  (block_pointer_declarator declarator: (identifier) @local))

; Uses
(identifier = "self") @this
(type_identifier = "instancetype") @this
(identifier = "super") @super
(message_expression receiver: (_) @object . method: (_) @invoke)
(message_expression method: (_) @skip)
(selector_expression . [(identifier) @read (method_identifier . (identifier) @read)])
(method_identifier (identifier) . (identifier) @skip)

; Values
(message_expression receiver: (_) @same . method: (_ ~ "alloc" "new" "init*" "copy" "mutableCopy" "class"))
(method_type . (_) @same)
(type_name (type_identifier|generic_specifier) @same)
(generic_specifier . (_) @generic (type_name) @argument .)
