; Definitions
(package_declaration name: (_) @package)
(annotation) @decorator
(annotation name: (_ = "Test")) @test
(class_declaration|method_declaration|constructor_declaration|field_declaration "private") @private
(class_declaration|record_declaration name: (_) @name body: (_) @body) @def.class
(interface_declaration|annotation_type_declaration name: (_) @name body: (_) @body) @def.interface
(trait_declaration name: (_) @name body: (_) @body) @def.trait
(enum_declaration name: (_) @name body: (_) @body) @def.enum
(superclass|super_interfaces|extends_interfaces (_) @supertype)
(method_declaration return_type: (_)? @type name: (_) @name parameters: (_) @parameters body: (_) @body) @def.function
(class_body (method_declaration !body return_type: (_)? @type name: (_) @name parameters: (_) @parameters) @def.method @declaration)
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @def.method
(enum_constant name: (_) @name) @def.constant
(field_declaration "static" "final" type: (_)? @type (variable_declarator name: (_) @name)) @def.constant
(field_declaration type: (_)? @type (variable_declarator name: (_) @name value: (_)? @value)) @def.field
(source_file (local_variable_declaration (variable_declarator name: (_) @name value: (closure) @body)) @def.function)
(local_variable_declaration type: (_)? @type (variable_declarator name: (_) @name value: (_)? @value)) @def.variable
(local_variable_declaration type: (_)? @type name: (_) @name value: (_)? @value) @def.variable

; Imports
(import_declaration) @import

; Locals
(block|closure|for_in_statement|catch_clause) @scope
(formal_parameter|closure_parameter|catch_formal_parameter type: (_)? @type name: (_) @local)
(formal_parameter default: (_)) @optional
(for_in_statement variable: (_) @local value: (_) @elements)
(named_argument key: (identifier) @skip)
(labeled_statement label: (_) @skip)
(identifier = "it") @skip

; Uses
(identifier = "this") @this
(identifier = "super") @super
(method_invocation function: [
  (identifier) @invoke
  (field_access object: (_) @object field: (_) @invoke)
  (safe_navigation_expression object: (_) @object property: (_) @invoke)])
(command_chain receiver: [(identifier) @invoke (field_access object: (_) @object field: (_) @invoke)])
; The grammar takes `from stamp()` for a declaration, and parts `lines.each { … }` from its closure.
(method_declaration !body return_type: (type_identifier ~ "%*") @invoke)
(method_declaration !body name: (_) @invoke)
(source_file|block|closure (expression_statement [(identifier) @invoke (field_access object: (_) @object field: (_) @invoke)] @result)
  . (expression_statement (closure)))
(object_creation_expression type: {generic_type} (type_identifier) @invoke)
(field_access object: (_) @object field: (identifier) @read)
(safe_navigation_expression object: (_) @object property: (identifier) @read)
(annotation name: (_ (identifier) @mention .))
(identifier) @read
(type_identifier) @mention

; Values
(generic_type base: (_) @generic arguments: (_ (_) @argument .))
(parenthesized_expression . (_) @same)
(string_literal|number_literal|list_literal|map_literal) @builtin
