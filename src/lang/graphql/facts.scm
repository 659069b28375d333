; Definitions
(description) @comment
(object_type_definition|input_object_type_definition (name) @name (fields_definition|input_fields_definition)? @body) @def.struct
(interface_type_definition (name) @name (fields_definition)? @body) @def.interface
(enum_type_definition (name) @name (enum_values_definition)? @body) @def.enum
(union_type_definition|scalar_type_definition (name) @name) @def.type
(object_type_extension|input_object_type_extension|interface_type_extension|enum_type_extension (name) @name @type) @def.struct @extension
(directive_definition (name) @name) @def.macro
(implements_interfaces (named_type) @supertype)
(field_definition (name) @name (type) @type @header) @def.field
(input_fields_definition (input_value_definition (name) @name (type) @type @header) @def.field)
(enum_value_definition (enum_value (name) @name)) @def.constant
(operation_definition (name) @name (selection_set) @body) @def.function
(fragment_definition (fragment_name (name) @name) (selection_set) @body) @def.function
(comma) @uncounted

; Uses. The type that a field is selected from is not worked out.
(named_type (name != "ID" "Int" "Float" "String" "Boolean") @mention)
(fragment_spread (fragment_name (name) @call))
(directive (name) @call)
(selection_set (selection (field (name) @read) @result) @object)
(type|non_null_type|list_type . (_) @same)
