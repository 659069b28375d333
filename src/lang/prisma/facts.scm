; Definitions
(model_declaration|type_declaration|view_declaration . (identifier) @name (statement_block) @body) @def.struct
(enum_declaration . (identifier) @name (enum_block) @body) @def.enum
(datasource_declaration|generator_declaration . (identifier) @name (statement_block) @body) @def.section
(column_declaration . (identifier) @name (column_type) @type) @def.field
(enumeral . (identifier) @name) @def.constant

; Uses
(column_type . (identifier != "String" "Boolean" "Int" "BigInt" "Float" "Decimal" "DateTime" "Json" "Bytes") @mention)
